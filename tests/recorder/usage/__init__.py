"""Makes a real harness call tools, for the records that `toolscore usage` reads."""
