//! A particle's frame, as a pipeline that moves on with each beat. A stage takes its inputs at one `advance`, and has
//! its outputs ready by the next.
//!
//! Positions are in 64ths of a pixel, speeds in 512ths of a pixel a frame, and shares in 4,096ths. y grows downward.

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
