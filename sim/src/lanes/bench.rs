//! The testbench of every lane, run a hardware frame at a time. All lanes keep in step with the first.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use sandgate_base::Lights;

use super::chips::Chips;
use super::circuit::Net;
use super::import::LOCKED;
use super::machine::Machine;
use super::program::Program;
use super::signature::Signature;
use super::snapshot;
use super::synthesis::DESIGN;
use crate::pins::hand::Hand;
use crate::pins::keyboard::Keyboard;
use crate::seam::Snapshot;
use crate::testbench::taps::{STIMULUS, Tap};
use crate::testbench::{
    CYCLE_LIMIT, INPUT_START, PLL_LOCK_CYCLES, PLL_WARM_UP_CYCLES, Player, Readings, Request, SLOW_PINS,
    lights_of,
};
use crate::{Layout, Region, ToolError};

/// How one lane starts.
#[derive(Clone, Default)]
pub struct Lane {
    /// Values to write into the state registers at the first vertical sync. With `None`, they stay as reset leaves
    /// them.
    pub values: Option<BTreeMap<String, u32>>,
    /// The device in the lane's PS/2 socket.
    pub keyboard: Keyboard,
    /// The name of an input to hold high in this lane alone, which is a wire with the attribute `lanes_input`. Tests
    /// use it to turn on a different planted fault in each lane.
    pub switch: Option<String>,
}

/// What one hardware frame left at a lane's pins.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sighting {
    pub(super) picture: Signature,
    pub(super) memory: Signature,
    /// What the LEDs and the displays show.
    pub lights: Lights,
    /// The bytes that the design sent to the terminal.
    pub serial: Vec<u8>,
    pub(super) readings: Readings,
}

/// Why a lane cannot go on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// The design broke a rule of its pins, or lacks a state register that was to be written.
    Pins,
    /// The lane's picture did not end in the same cycle as the first lane's. That breaks no rule, but lanes cannot
    /// follow it.
    OutOfStep,
}

struct LaneState {
    player: Player,
    hand: Option<Hand>,
    values: Option<BTreeMap<String, u32>>,
    /// The cycle in which the lane's player next acts.
    due: u64,
    stimulus: u64,
    fault: Option<Fault>,
    /// The state registers, just before this frame's input arrived.
    early: Vec<Option<u32>>,
}

/// A running [`Program`], with a keyboard, a terminal and memories for each lane.
pub struct Bench<'a> {
    program: &'a Program,
    machine: Machine<'a>,
    chips: Chips,
    scratch: Vec<Region>,
    /// The bits of each state register. Verilog that has been edited may lack some.
    registers: Vec<&'a [Net]>,
    states: Vec<LaneState>,
    inputs: Vec<(Tap, &'a [Net])>,
    /// The PS/2 and serial pins as the players last saw them: for each group of 64 lanes, one word for each pin.
    seen: Vec<Vec<u64>>,
    agenda: BinaryHeap<Reverse<(u64, usize)>>,
    now: u64,
}

impl<'a> Bench<'a> {
    /// Powers up one copy of the design for each of `lanes`, and runs until the PLL has locked. If the program has more
    /// lanes than that, the rest get no input and are ignored.
    pub fn power_up(
        program: &'a Program,
        seed: u16,
        layout: &dyn Layout,
        lanes: Vec<Lane>,
    ) -> Result<Self, ToolError> {
        let mut machine = Machine::power_up(program, seed)?;
        let chips = Chips::power_up(&mut machine, program, layout);
        let scratch = if program.is_edited { Vec::new() } else { layout.scratch() };
        let registers = program
            .state
            .iter()
            .map(|it| machine.signal(&format!("{DESIGN}{}.{}", it.instance, it.name)))
            .collect();
        let inputs =
            Vec::from_iter(STIMULUS.0.iter().map(|(name, _)| (STIMULUS.tap(name), machine.signal(name))));
        let stimulus = Player::new(Keyboard::default()).stimulus();
        for (lane, (tap, signal)) in
            (0..program.lanes).flat_map(|lane| inputs.iter().map(move |input| (lane, input)))
        {
            machine.set(signal, lane, tap.read(stimulus));
        }
        let state = |(number, Lane { values, keyboard, switch })| {
            switch.iter().for_each(|name| machine.set(machine.signal(name), number, 1));
            LaneState {
                player: Player::new(keyboard),
                hand: program.hand.clone(),
                values,
                due: 0,
                stimulus,
                fault: None,
                early: Vec::new(),
            }
        };
        let states = lanes.into_iter().enumerate().map(state).collect();
        machine.set(machine.signal(LOCKED), 0, 0);
        let mut unlocked = PLL_LOCK_CYCLES + PLL_WARM_UP_CYCLES;
        while unlocked > 0 {
            unlocked -= machine.run(unlocked);
        }
        machine.set(machine.signal(LOCKED), 0, 1);
        let seen = vec![vec![u64::MAX; machine.signal("slow_pins").len()]; program.lanes / 64];
        Ok(Self {
            program,
            machine,
            chips,
            scratch,
            registers,
            states,
            inputs,
            seen,
            agenda: BinaryHeap::new(),
            now: PLL_LOCK_CYCLES.into(),
        })
    }

    /// Runs one hardware frame, with a request for each lane. The lanes share one PLL, so the requests must agree on
    /// when it is locked.
    pub fn run_frame(&mut self, requests: &[Request]) -> Vec<Result<Sighting, Fault>> {
        self.agenda.clear();
        for (lane, request) in requests.iter().enumerate() {
            let LaneState { player, hand, .. } = &mut self.states[lane];
            let waveform = hand.as_mut().map(|hand| hand.play(request.waveform.clone()));
            let played = waveform.map(|waveform| Request { waveform, ..request.clone() });
            player.begin(self.now, played.as_ref().unwrap_or(request));
            self.wake(lane, self.now);
        }
        self.play();
        let memories = self.chips.signatures(&mut self.machine, self.states.len());
        let sightings =
            Vec::from_iter(memories.into_iter().enumerate().map(|(lane, memory)| self.look(lane, memory)));
        self.chips.patch(&mut self.machine, requests);
        sightings
    }

    /// Replaces the words of the layout's regions in each lane.
    pub fn load(&mut self, memories: &[&[u16]]) {
        self.chips.load(&mut self.machine, memories);
    }

    /// Returns the whole circuit's state in each lane.
    pub fn snapshots(&mut self) -> Vec<Snapshot> {
        snapshot::take(self.program, &mut self.machine, &self.scratch, &self.chips, self.states.len())
    }

    fn read_registers(&self, lane: usize) -> Vec<Option<u32>> {
        self.registers
            .iter()
            .map(|bits| (!bits.is_empty()).then(|| self.machine.get(bits, lane) as u32))
            .collect()
    }

    fn look(&mut self, lane: usize, memory: Signature) -> Result<Sighting, Fault> {
        let both = self.states[lane].early.iter().zip(self.read_registers(lane));
        let readings = both.map(|(early, late)| Some([(*early)?, late?])).collect();
        let (machine, state) = (&self.machine, &mut self.states[lane]);
        let read = |name| machine.get(machine.signal(name), lane);
        let is_in_step = read("pictured") == 1;
        let serial = state.player.take_serial(self.now);
        let has_wrong_writes = is_in_step && !self.chips.allow(read("sram_writes") as usize);
        if read("faults") != 0 || serial.is_err() || has_wrong_writes {
            state.fault.get_or_insert(Fault::Pins);
        }
        state.fault = state.fault.or((!is_in_step).then_some(Fault::OutOfStep));
        let (picture, lights) = (Signature(read("picture") as u64), lights_of(read("lights")));
        state.fault.map_or(
            Ok(Sighting { picture, memory, lights, serial: serial.unwrap_or_default(), readings }),
            Err,
        )
    }

    fn play(&mut self) {
        let [input_start, limit] = [INPUT_START, CYCLE_LIMIT].map(|cycles| self.now + u64::from(cycles));
        let [slow_pins, synced, pictured] =
            ["slow_pins", "synced", "pictured"].map(|name| self.machine.signal(name));
        while self.now < limit {
            if self.now == input_start {
                (0..self.states.len()).for_each(|lane| self.states[lane].early = self.read_registers(lane));
            }
            let until = self.let_players_act().min(if self.now < input_start { input_start } else { limit });
            self.now += u64::from(self.machine.run((until - self.now) as u32));
            if !self.states[0].player.is_locked() {
                self.lose_lock();
                continue;
            }
            for group in 0..self.states.len().div_ceil(64) {
                let pins = slow_pins.iter().map(|net| self.machine.bits(*net, group));
                let changes =
                    pins.zip(&mut self.seen[group]).map(|(now, seen)| now ^ std::mem::replace(seen, now));
                let changed = changes.fold(0, |all, lanes| all | lanes);
                self.lanes_in(group, changed).for_each(|lane| self.watch(lane, slow_pins));
                let syncing = self.machine.bits(synced[0], group);
                self.lanes_in(group, syncing).for_each(|lane| self.write_registers(lane));
            }
            if self.machine.get(pictured, 0) == 1 {
                return;
            }
        }
    }

    fn lanes_in(&self, group: usize, set: u64) -> impl Iterator<Item = usize> + use<> {
        let sets = std::iter::successors(Some(set), |set| Some(set & set.wrapping_sub(1)))
            .take_while(|set| *set != 0);
        let states = self.states.len();
        sets.map(move |set| 64 * group + set.trailing_zeros() as usize).filter(move |lane| *lane < states)
    }

    fn wake(&mut self, lane: usize, due: u64) {
        self.states[lane].due = due;
        self.agenda.push(Reverse((due, lane)));
    }

    /// Lets each player that is due act, and returns the cycle in which the next one is due.
    fn let_players_act(&mut self) -> u64 {
        while let Some(&Reverse((due, lane))) = self.agenda.peek() {
            if due > self.now && due == self.states[lane].due {
                return due;
            }
            self.agenda.pop();
            let state = &mut self.states[lane];
            if due == state.due {
                let (wait, stimulus) = (state.player.act(self.now), state.player.stimulus());
                let changed = std::mem::replace(&mut state.stimulus, stimulus) ^ stimulus;
                for (tap, signal) in self.inputs.iter().filter(|(tap, _)| tap.read(changed) != 0) {
                    self.machine.set(signal, lane, tap.read(stimulus));
                }
                self.wake(lane, self.now.saturating_add(wait));
            }
        }
        u64::MAX
    }

    fn watch(&mut self, lane: usize, slow_pins: &[Net]) {
        let (pins, state) =
            (SLOW_PINS.write(0, self.machine.get(slow_pins, lane) as u64), &mut self.states[lane]);
        if state.fault.is_none() {
            state.fault = state.player.watch(self.now, pins).err().map(|_| Fault::Pins);
            self.wake(lane, self.now);
        }
    }

    fn lose_lock(&mut self) {
        self.chips.lose_clock(&mut self.machine);
        self.seen.iter_mut().for_each(|pins| pins.fill(u64::MAX));
        for lane in 0..self.states.len() {
            self.states[lane].player.lose_host(self.now);
            self.wake(lane, self.now);
        }
    }

    fn write_registers(&mut self, lane: usize) {
        let Some(values) = self.states[lane].values.take() else { return };
        for (register, signal) in
            self.program.state.iter().zip(&self.registers).filter(|(it, _)| !it.is_lacked)
        {
            match values.get(&register.holds).filter(|_| !signal.is_empty()) {
                Some(value) => self.machine.set(signal, lane, (*value).into()),
                None => self.states[lane].fault = Some(Fault::Pins),
            }
        }
    }
}
