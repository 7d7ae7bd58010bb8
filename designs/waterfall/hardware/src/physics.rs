//! A particle's frame, as a pipeline that moves on with each beat. A stage takes its inputs at `advance`, and has its
//! outputs ready for the next.

mod bounce;
mod forces;
pub mod pipeline;
mod plough;
mod rebound;
mod scaler;
mod shove;
mod source;
mod squeeze;
mod store;
mod sweep;
