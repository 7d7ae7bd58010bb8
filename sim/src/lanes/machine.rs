//! A program's state, and the call that steps it.

use std::ffi::c_void;

use fastrand::Rng;
use libloading::Library;
use memmap2::MmapMut;

use super::circuit::{Net, Node};
use super::places::Place;
use super::program::Program;
use super::ram::{Ram, zeroed};
use crate::tools::ToolError;

type Run = unsafe extern "C" fn(*mut u8, *mut u32, *const *mut c_void, u32) -> u32;

pub struct Machine<'a> {
    program: &'a Program,
    run: Run,
    /// Keeps the code that `run` points to loaded.
    _library: Library,
    vectors: MmapMut,
    scalars: Vec<u32>,
    memories: Vec<Ram>,
}

impl<'a> Machine<'a> {
    /// State without an initial value starts from random bits that `seed` picks, the same in every lane.
    pub fn power_up(program: &'a Program, seed: u16) -> Result<Self, ToolError> {
        let Program { circuit, sharing, places, lanes, .. } = program;
        #[expect(
            unsafe_code,
            reason = "the library is one that `Program::build` made, and emit.rs has the signature"
        )]
        let loaded =
            unsafe { Library::new(&program.library).and_then(|it| Ok((*it.get::<Run>(b"run")?, it))) };
        let (run, _library) = loaded.map_err(ToolError::during("load the compiled lanes"))?;
        let mut random = Rng::with_seed(seed.into());
        let memories = circuit.memories.iter().zip(&sharing.storage);
        let mut machine = Self {
            program,
            run,
            _library,
            vectors: zeroed(places.vectors * lanes / 8)?,
            scalars: vec![0; places.scalars],
            memories: memories
                .map(|(memory, storage)| Ram::power_up(memory, *storage, *lanes, &mut random))
                .collect::<Result<_, _>>()?,
        };
        for net in circuit.nets() {
            if let Node::Register(index) = circuit[net] {
                machine
                    .set_everywhere(net, circuit.registers[index].initial.unwrap_or_else(|| random.bool()));
            }
        }
        Ok(machine)
    }

    /// Runs up to `cycles`, stops after one that sets `attention` in any lane, and says how many it ran.
    pub fn run(&mut self, cycles: u32) -> u32 {
        let memories = Vec::from_iter(self.memories.iter_mut().map(|ram| ram.start().cast()));
        #[expect(
            unsafe_code,
            reason = "all three have the sizes that the code was made for, and maps are aligned"
        )]
        unsafe {
            (self.run)(self.vectors.as_mut_ptr(), self.scalars.as_mut_ptr(), memories.as_ptr(), cycles)
        }
    }

    /// Returns a signal's bits, lowest first. The list is empty if the design has no such signal.
    pub fn signal(&self, name: &str) -> &'a [Net] {
        self.program.circuit.signals.get(name).map_or(&[], Vec::as_slice)
    }

    /// Returns a net's level in 64 lanes, starting from lane `64 * group`.
    pub fn bits(&self, net: Net, group: usize) -> u64 {
        let everywhere = |level: bool| u64::from(level).wrapping_neg();
        match self.program.places.get(net) {
            Place::Vector(slot) => {
                bytemuck::cast_slice(&self.vectors)[slot * self.program.lanes / 64 + group]
            }
            Place::Scalar(slot) => everywhere(self.scalars[slot] != 0),
            Place::Constant(level) => everywhere(level),
            Place::Local | Place::Stale(_) => unreachable!("the bench's outputs are registers"),
        }
    }

    pub fn get(&self, signal: &[Net], lane: usize) -> u128 {
        signal
            .iter()
            .rfold(0, |value, net| value << 1 | u128::from(self.bits(*net, lane / 64) >> (lane % 64) & 1))
    }

    /// Sets a signal in one lane. If all lanes share the signal, that sets it in all of them.
    pub fn set(&mut self, signal: &[Net], lane: usize, value: u64) {
        for (bit, net) in signal.iter().enumerate() {
            let level = value >> bit & 1 == 1;
            let Place::Vector(slot) = self.program.places.get(*net) else {
                self.set_everywhere(*net, level);
                continue;
            };
            let byte = &mut self.vectors[(slot * self.program.lanes + lane) / 8];
            *byte = *byte & !(1 << (lane % 8)) | u8::from(level) << (lane % 8);
        }
    }

    fn set_everywhere(&mut self, net: Net, level: bool) {
        let bytes = self.program.lanes / 8;
        match self.program.places.get(net) {
            Place::Vector(slot) => self.vectors[slot * bytes..][..bytes].fill(u8::from(level).wrapping_neg()),
            Place::Scalar(slot) => self.scalars[slot] = u32::from(level).wrapping_neg(),
            Place::Constant(_) | Place::Local | Place::Stale(_) => {}
        }
    }

    /// Returns the memory of this name, or `None` if the design never reads it.
    pub fn memory(&mut self, name: &str) -> Option<&mut Ram> {
        let at = self.program.circuit.memories.iter().position(|memory| memory.name == name)?;
        Some(&mut self.memories[at])
    }
}
