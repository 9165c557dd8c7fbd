//! Routes judged from outside the crate, by an oracle that shares no code with it.

mod cases;
mod changes;
mod drawn;
mod driving;
mod effort;
mod oracle;
mod properties;
mod regressions;
mod scattered;
mod specks;
mod world;
