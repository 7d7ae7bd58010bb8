//! The SDRAM's timing at its pins, for the slowest part that the boards carry. docs/board.md shows the sums.

pub(crate) const SETUP_NS: f64 = 1.5;
pub(crate) const HOLD_NS: f64 = 1.0;
/// From its clock's edge to valid data, at a CAS latency of two.
pub(crate) const ACCESS_NS: f64 = 6.0;
pub(crate) const OUTPUT_HOLD_NS: f64 = 2.5;
/// An allowance for how much the traces of the clock and of another pin may differ.
pub(crate) const TRACE_SKEW_NS: f64 = 0.5;
/// An allowance for how much sooner than the clock another pin may leave the FPGA.
const PIN_SKEW_NS: f64 = 0.5;
/// An allowance for the least time that the clock takes to get out, and the data to get in.
const ROUND_TRIP_NS: f64 = 1.5;

/// How far the SDRAM's clock leads the system's. With less, a command would change before the part has held it. With
/// more, read data would go before the FPGA has. This is halfway.
pub const SDRAM_LEAD_NS: f64 =
    ((HOLD_NS + TRACE_SKEW_NS + PIN_SKEW_NS) + (OUTPUT_HOLD_NS + ROUND_TRIP_NS)) / 2.0;

/// On an ECP5, the longest that a route between a register and its pin may take. Two of them leave a command its setup
/// time, and one leaves read data theirs.
pub const SDRAM_ROUTE_NS: f64 = 6.0;
