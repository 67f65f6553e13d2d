//! Reads tool definitions as a model would: their words, schemas, effects and size. It judges
//! nothing; the rules do.

pub mod effect;
pub mod footprint;
pub mod hidden;
pub mod injection;
pub mod own_text;
pub mod promotion;
pub mod rivals;
pub mod schema;
pub mod similar;
pub mod tool;
pub mod tool_list;
pub mod words;
