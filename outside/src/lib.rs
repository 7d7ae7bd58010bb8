//! A simulated board for *outside Verilog*: any design that sandgate did not write. docs/your-verilog.md is its manual.
//!
//! A [`Project`] says which files to read and which port is on which pin. [`Design::read`] finds the `sources`, rewrites
//! what only Quartus would accept (`verilog`), and puts stand-ins in place of the vendor's `parts`. It then wires the
//! ports to the board's `sockets`, in a `bench`. A [`Run`] plays that in a child process, in which the `board` makes the
//! clocks and plays the monitor and the other devices. Its frames can be compared with a [`Reference`].

mod bench;
mod board;
mod clocks;
mod compare;
mod design;
mod folder;
mod memory_files;
mod parts;
mod project;
mod reference;
mod run;
mod sockets;
mod sources;
mod verilog;

use sandgate_sim::structure::pattern;

pub use self::board::{Frame, Panel, Request, Signal};
pub use self::compare::compare;
pub use self::design::Design;
pub use self::project::{Choices, Project};
pub use self::reference::{Reference, read_png};
pub use self::run::{Options, Run, WORKER_ARGUMENT, serve};
pub use self::sockets::{Controls, TINY_TAPEOUT};
