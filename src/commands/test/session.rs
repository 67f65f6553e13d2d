//! A connection that is opened afresh whenever the server has crashed or hung.

use std::time::Duration;

use serde_json::json;

use crate::mcp::{Connection, Connector, Exit, Failure, Reply, Request};

/// The timeout for a request that a server answers without doing any work.
const PROBE_TIMEOUT: Duration = Duration::from_secs(10);
/// An interpreter on a busy machine needs seconds to wind down.
pub const EXIT_TIMEOUT: Duration = Duration::from_secs(5);

pub struct Session<'a> {
    connector: &'a Connector,
    connection: Option<Connection>,
    /// Why the server did not come back. It is not tried again.
    lost: Option<Failure>,
    past_noise_lines: usize,
}

impl<'a> Session<'a> {
    pub fn new(connector: &'a Connector, connection: Connection) -> Self {
        Self { connector, connection: Some(connection), lost: None, past_noise_lines: 0 }
    }

    pub fn timeout(&self) -> Duration {
        self.connector.job.timeout
    }

    pub fn probe_timeout(&self) -> Duration {
        self.timeout().min(PROBE_TIMEOUT)
    }

    /// Starts or contacts the server again if need be.
    pub async fn connect(&mut self) -> Result<&Connection, Failure> {
        if let Some(failure) = &self.lost {
            return Err(failure.clone());
        }
        if self.connection.as_ref().is_some_and(Connection::has_ended) {
            self.release();
        }
        let connection = match self.connection.take() {
            Some(connection) => connection,
            None => {
                // Two copies would fight over ports and locks.
                self.connector.all_ended().await;
                self.connector
                    .open()
                    .await
                    .inspect_err(|failure| self.lost = Some(failure.clone()))?
            }
        };
        Ok(self.connection.insert(connection))
    }

    /// If a request gets no reply, the server is restarted for the next one.
    pub async fn request(&mut self, request: Request<'_>, timeout: Duration) -> Reply {
        let reply = match &self.connection {
            Some(connection) => connection.request(request, timeout).await,
            None => self.connect().await?.request(request, timeout).await,
        };
        if reply.is_err() {
            self.release();
        }
        reply
    }

    pub async fn probe(&mut self, method: &str) -> Reply {
        self.request(Request::new(method, json!({})), self.probe_timeout()).await
    }

    /// Closes the server's stdin and tells how it exited, if it is a process.
    pub async fn close(&mut self) -> Result<Option<Exit>, Failure> {
        self.connect().await?;
        match self.release() {
            Some(connection) => Ok(connection.close(EXIT_TIMEOUT).await),
            None => Ok(None),
        }
    }

    /// The most lines of text other than protocol messages that any one run of the server wrote.
    pub fn noise_lines(&self) -> usize {
        self.past_noise_lines.max(self.connection.as_ref().map_or(0, Connection::noise_lines))
    }

    fn release(&mut self) -> Option<Connection> {
        self.past_noise_lines = self.noise_lines();
        self.connection.take()
    }
}
