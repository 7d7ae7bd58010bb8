//! Opens a shared library made from a Verilated module and [`SHIM`]. The module is named `bench` and has these ports:
//!
//! ```verilog
//! input tick, input [63:0] stimulus, output [63:0] each_cycle, each_edge, output [127:0] on_demand
//! ```
//!
//! Verilog can end the process, so open a model only in a process that may be lost.
#![allow(unsafe_code)]

use std::ffi::{CString, c_char, c_int, c_void};
use std::path::Path;

use libloading::Library;

/// The C++ to compile with the model.
pub const SHIM: &str = include_str!("shim.cpp");
/// The process's exit status when the Verilog calls `$finish` or `$stop`.
pub const FINISHED: i32 = 70;
/// The process's exit status when Verilator gives up, as on logic that oscillates. The cause is the last line printed.
pub const FATAL: i32 = 71;
/// The time from one clock edge to the next in a trace, as in shim.cpp.
pub const PICOSECONDS_PER_EDGE: u64 = 9921;

/// The library could not be opened, or lacks one of the shim's functions.
#[derive(Debug, thiserror::Error)]
#[error("cannot load the compiled model: {0}")]
pub struct LoadError(#[from] libloading::Error);

/// The outputs in one clock cycle.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct Outputs {
    /// `each_cycle` after the rising edge.
    pub cycle: u64,
    /// `each_edge` after the rising edge, then after the falling edge.
    pub edges: [u64; 2],
}

/// The outputs at one moment.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct Settled {
    /// The port of this name.
    pub each_cycle: u64,
    /// The port of this name.
    pub each_edge: u64,
}

/// A running instance of a Verilated module.
///
/// Signals inside it are named by a `scope`, which is Verilator's dotted path of an instance, and a `name`. Only those
/// that were made public when the module was Verilated can be reached.
pub struct Model {
    handle: *mut c_void,
    cycle: unsafe extern "C" fn(*mut c_void, u64, *mut Outputs),
    cycle_with_fast_clock: unsafe extern "C" fn(*mut c_void, u64, *mut Outputs),
    step: unsafe extern "C" fn(*mut c_void, bool, u64, u64) -> Settled,
    bytes: unsafe extern "C" fn(*mut c_void, *const c_char, *const c_char, *mut usize) -> *mut u8,
    on_demand: unsafe extern "C" fn(*mut c_void, *mut [u32; 4]),
    poke: unsafe extern "C" fn(*mut c_void, *const c_char, *const c_char, u32) -> bool,
    peek: unsafe extern "C" fn(*mut c_void, *const c_char, *const c_char, *mut u32) -> bool,
    locate: unsafe extern "C" fn(*mut c_void, *const c_char, *const c_char, *mut u32) -> *const c_void,
    /// The address of each watched signal, and its size in bytes.
    watched: Vec<(*const c_void, u32)>,
    trace: unsafe extern "C" fn(*mut c_void, *const c_char) -> bool,
    delete: unsafe extern "C" fn(*mut c_void),
}

// SAFETY, for every call below: the signatures are those in shim.cpp, `handle` lives until `drop`, and the
// library is never unloaded, because Verilator's runtime leaves thread-local destructors behind.
impl Model {
    /// Opens a library and powers its module up. Every register without an initial value starts from random bits that
    /// `seed` picks, or from 0 if there is no seed.
    ///
    /// # Safety
    ///
    /// Loading a library runs its code. This one must have been compiled from [`SHIM`].
    pub unsafe fn load(library: &Path, seed: Option<u16>) -> Result<Self, LoadError> {
        unsafe {
            let library = Box::leak(Box::new(Library::new(library)?));
            let new = library.get::<unsafe extern "C" fn(c_int) -> *mut c_void>(b"bench_new")?;
            Ok(Self {
                cycle: *library.get(b"bench_cycle")?,
                cycle_with_fast_clock: *library.get(b"bench_cycle_with_fast_clock")?,
                step: *library.get(b"bench_step")?,
                bytes: *library.get(b"bench_bytes")?,
                on_demand: *library.get(b"bench_on_demand")?,
                poke: *library.get(b"bench_poke")?,
                peek: *library.get(b"bench_peek")?,
                locate: *library.get(b"bench_locate")?,
                watched: Vec::new(),
                trace: *library.get(b"bench_trace")?,
                delete: *library.get(b"bench_delete")?,
                // The shim takes 0 to mean no seed.
                handle: new(seed.map_or(0, |seed| c_int::from(seed) + 1)),
            })
        }
    }

    /// Runs one cycle with this `stimulus`: a rising and then a falling edge of `tick`.
    #[inline]
    pub fn cycle(&mut self, stimulus: u64) -> Outputs {
        let mut outputs = Outputs::default();
        unsafe { (self.cycle)(self.handle, stimulus, &mut outputs) };
        outputs
    }

    /// Sets both inputs and lets the logic settle. A trace shows that at the time `picoseconds`.
    #[inline]
    pub fn step(&mut self, tick: bool, stimulus: u64, picoseconds: u64) -> Settled {
        unsafe { (self.step)(self.handle, tick, stimulus, picoseconds) }
    }

    /// From now on, the top bit of `stimulus` is a clock that makes five edges in each cycle.
    pub fn run_fast_clock(&mut self) {
        self.cycle = self.cycle_with_fast_clock;
    }

    /// Returns the bytes of a public register or memory, if there is one. Each word takes 1, 2 or a multiple of 4
    /// bytes, lowest first.
    pub fn bytes(&mut self, scope: &str, name: &str) -> Option<&mut [u8]> {
        let (scope, name, mut count) = (CString::new(scope).ok()?, CString::new(name).ok()?, 0);
        let place = unsafe { (self.bytes)(self.handle, scope.as_ptr(), name.as_ptr(), &mut count) };
        // SAFETY: the model owns the bytes, and cannot run while they are borrowed.
        (!place.is_null()).then(|| unsafe { std::slice::from_raw_parts_mut(place, count) })
    }

    /// Reads the port `on_demand`, which carries the outputs that are not needed in every cycle.
    pub fn on_demand(&self) -> u128 {
        let mut words = [0; 4];
        unsafe { (self.on_demand)(self.handle, &mut words) };
        words.iter().rev().fold(0, |bits, word| bits << 32 | u128::from(*word))
    }

    /// Writes a public register of up to 32 bits, and says whether there is one.
    pub fn poke(&mut self, scope: &str, name: &str, value: u32) -> bool {
        let (Ok(scope), Ok(name)) = (CString::new(scope), CString::new(name)) else { return false };
        unsafe { (self.poke)(self.handle, scope.as_ptr(), name.as_ptr(), value) }
    }

    /// Reads a public register of up to 32 bits, or returns `None` if there is none.
    pub fn peek(&self, scope: &str, name: &str) -> Option<u32> {
        let (scope, name, mut value) = (CString::new(scope).ok()?, CString::new(name).ok()?, 0);
        unsafe { (self.peek)(self.handle, scope.as_ptr(), name.as_ptr(), &mut value) }.then_some(value)
    }

    /// Finds a public signal once, and gives the number by which [`watched`](Self::watched) reads it.
    pub fn watch(&mut self, scope: &str, name: &str) -> Option<usize> {
        let (scope, name, mut bytes) = (CString::new(scope).ok()?, CString::new(name).ok()?, 0);
        let place = unsafe { (self.locate)(self.handle, scope.as_ptr(), name.as_ptr(), &mut bytes) };
        (!place.is_null()).then(|| {
            self.watched.push((place, bytes));
            self.watched.len() - 1
        })
    }

    /// Reads a signal by the number that [`watch`](Self::watch) returned. Panics if there is no such number.
    pub fn watched(&self, number: usize) -> u32 {
        match self.watched[number] {
            (place, 1) => unsafe { *place.cast::<u8>() }.into(),
            (place, 2) => unsafe { *place.cast::<u16>() }.into(),
            (place, _) => unsafe { *place.cast::<u32>() },
        }
    }

    /// Starts writing waveforms to an FST file, which can be done only once. Returns false if the file cannot be
    /// opened, or if the model was not built for tracing.
    pub fn start_trace(&mut self, path: &Path) -> bool {
        let Ok(path) = CString::new(path.as_os_str().as_encoded_bytes()) else { return false };
        unsafe { (self.trace)(self.handle, path.as_ptr()) }
    }

    /// Closes the FST file, if one is open.
    pub fn stop_trace(&mut self) {
        unsafe { (self.trace)(self.handle, std::ptr::null()) };
    }
}

impl Drop for Model {
    fn drop(&mut self) {
        unsafe { (self.delete)(self.handle) };
    }
}
