//! A board's `wiring`: which pins carry which signals.

use std::ops::Range;

use sandgate_base::InputError;
use sandgate_base::document::{Value, suggestion};

use super::Direction::{self, InOut, Output};
use super::pins::{self, PinList};
use crate::peripheral::{DVI, PERIPHERALS, PLL, Peripheral, Signal};
use crate::wiring::{Carried, Wire};

/// In place of a port, this word stands for bits that have no pins. In place of a peripheral's table, it says that
/// the board lacks the peripheral.
const NONE: &str = "none";
const EARLY_CLOCK: &str = "early_clock";
const TIES: [(&str, bool); 2] = [("high", true), ("low", false)];

/// Reads a board's `wiring`. Returns the wires, with the oscillator's first, and the peripherals that are given as `none`.
pub fn parse(
    wiring: Value,
    oscillator: Value,
    list: &PinList,
    is_ecp5: bool,
) -> Result<(Vec<Wire>, Vec<&'static str>), InputError> {
    let peripherals = || PERIPHERALS.iter().chain([&DVI]);
    let table = wiring.table(&Vec::from_iter(peripherals().map(|peripheral| peripheral.name)))?;
    if let Some(dvi) = table.get(DVI.name).filter(|_| !is_ecp5 || table.get("vga").is_some()) {
        return Err(dvi.error("`dvi` is for an ECP5, and in place of `vga`"));
    }
    let (mut reader, mut absent) = (Reader { list, wires: Vec::new() }, Vec::new());
    reader.add_clock("clock", oscillator, Carried::Oscillator)?;
    for peripheral in peripherals() {
        match table.get(peripheral.name) {
            Some(value) if value.text().is_ok_and(|text| text.eq_ignore_ascii_case(NONE)) => {
                // Only buttons, switches, lights and the serial line can be done without. Any other counts as not
                // listed, so a design that needs it is refused.
                absent.extend(peripheral.signals.iter().all(Signal::is_plain).then_some(peripheral.name));
            }
            Some(value) => reader.add_peripheral(peripheral, value)?,
            None => {}
        }
    }
    Ok((reader.wires.into_iter().map(|(wire, _)| wire).collect(), absent))
}

/// Some bits of one port, as `NAME`, `NAME[3]` or `!NAME[9:2]`.
struct Run<'a> {
    port: &'a str,
    bits: Range<usize>,
    is_inverted: bool,
}

struct Reader<'a> {
    list: &'a PinList,
    /// The wires so far, each with the line of the file that gave it, for errors.
    wires: Vec<(Wire, usize)>,
}

impl Reader<'_> {
    fn add_peripheral(&mut self, peripheral: &'static Peripheral, value: Value) -> Result<(), InputError> {
        let signals = || peripheral.signals.iter().filter(|signal| !PLL.contains(signal));
        let early = (peripheral.name == "sdram").then_some(EARLY_CLOCK);
        let fields = signals().map(|signal| signal.name).chain(early).chain(TIES.map(|(name, _)| name));
        let table = value.table(&Vec::from_iter(fields))?;
        for signal in signals() {
            self.add_signal(peripheral.name, signal, table.require(signal.name)?)?;
        }
        if let Some(early) = early {
            self.add_clock(peripheral.name, table.require(early)?, Carried::EarlyClock)?;
        }
        for (value, level) in TIES.into_iter().filter_map(|(name, level)| Some((table.get(name)?, level))) {
            for run in self.runs(value)? {
                self.add(peripheral.name, value, &run, Carried::Level(level))?;
            }
        }
        Ok(())
    }

    fn add_clock(
        &mut self,
        peripheral: &'static str,
        value: Value,
        clock: Carried,
    ) -> Result<(), InputError> {
        match &self.runs(value)?[..] {
            [run] if pins::bus_width(&self.list.pins, run.port) <= 1 => {
                self.add(peripheral, value, run, clock)
            }
            _ => Err(value.must_be("one pin, with a name of its own")),
        }
    }

    fn add_signal(
        &mut self,
        peripheral: &'static str,
        signal: &'static Signal,
        value: Value,
    ) -> Result<(), InputError> {
        let (runs, Signal { name, width, .. }) = (self.runs(value)?, signal);
        let count: usize = runs.iter().map(|run| run.bits.len()).sum();
        if count != *width {
            let mut real = runs.iter().filter(|run| run.port != NONE);
            let hint = match (real.next(), real.next()) {
                (Some(Run { port, bits, .. }), None)
                    if count < *width && *bits == (0..pins::bus_width(&self.list.pins, port)) =>
                {
                    format!(": `{port}[{}]` is missing from {}", bits.end, self.list.file)
                }
                _ => String::new(),
            };
            return Err(value.error(format!("`{name}` needs {width} pins, and has {count}{hint}")));
        }
        if signal.direction == InOut && (runs.len() > 1 || runs[0].bits.start > 0) {
            return Err(value.must_be("one port of its own, from bit 0; rename its pins in the pin list"));
        }
        let mut low = *width;
        for run in runs {
            low -= run.bits.len();
            if run.port != NONE || !signal.is_plain() {
                self.add(peripheral, value, &run, Carried::Signal(signal, low))?;
            }
        }
        Ok(())
    }

    fn runs<'v>(&self, value: Value<'v>) -> Result<Vec<Run<'v>>, InputError> {
        let run = |word: &'v str| {
            let (is_inverted, word) = word.strip_prefix('!').map_or((false, word), |rest| (true, rest));
            let Some((port, bits)) = word.split_once('[') else {
                return Some(Run {
                    port: word,
                    bits: 0..pins::bus_width(&self.list.pins, word).max(1),
                    is_inverted,
                });
            };
            let bits = bits.strip_suffix(']')?;
            let (high, low) = bits.split_once(':').unwrap_or((bits, bits));
            let [high, low] = [high.parse::<u16>().ok()?, low.parse().ok()?].map(usize::from);
            (low <= high).then_some(Run { port, bits: low..high + 1, is_inverted })
        };
        let runs: Option<_> = value.text()?.split_whitespace().map(run).collect();
        runs.ok_or_else(|| {
            value.must_be("pins such as `NAME`, `NAME[3]` or `NAME[9:2]`, with spaces between")
        })
    }

    fn add(
        &mut self,
        peripheral: &'static str,
        value: Value,
        run: &Run,
        carries: Carried,
    ) -> Result<(), InputError> {
        let Run { port, bits, is_inverted } = run;
        let wire = Wire {
            peripheral,
            port: (*port).to_owned(),
            bits: bits.clone(),
            carries,
            is_inverted: *is_inverted,
        };
        if (*is_inverted || *port == NONE)
            && !matches!(carries, Carried::Signal(signal, _) if signal.is_plain())
        {
            return Err(
                value.error("`!` and `none` are only for buttons, switches, lights and the serial line")
            );
        }
        self.check_pins(&wire).and_then(|()| self.check_others(&wire)).map_err(|cause| value.error(cause))?;
        self.wires.push((wire, value.line()));
        Ok(())
    }

    /// Checks that the pin list has a suitable pin for each bit of the wire's port. The top module's port takes in
    /// every bit below the highest in use, and an output takes in the whole bus.
    fn check_pins(&self, wire: &Wire) -> Result<(), String> {
        let (PinList { file, pins }, port, direction) = (self.list, &wire.port, wire.direction());
        let width = pins::bus_width(pins, port);
        if width == 0 {
            let mut ports = Vec::from_iter(pins.iter().filter_map(|pin| pin.signal.split('[').next()));
            ports.dedup();
            return Err(format!(
                "`{}` is missing from {file}{}",
                port.escape_debug(),
                suggestion(port, ports)
            ));
        }
        (0..wire.bits.end.max(if direction == Output { width } else { 0 })).try_for_each(|bit| {
            let pin = pins::find(pins, port, bit).ok_or(format!("`{port}[{bit}]` is missing from {file}"))?;
            let standard = pin.io_standard.split(' ').next().unwrap_or_default();
            let is_pair = standard.ends_with('D') || standard.contains("LVDS");
            if matches!(wire.carries, Carried::Signal(signal, _) if DVI.signals.contains(signal)) && !is_pair
            {
                return Err(format!(
                    "`{}` needs a differential standard such as LVCMOS33D, and {file} has it as {standard}",
                    pin.signal
                ));
            }
            if [direction, Direction::InOut].contains(&pin.direction) {
                return Ok(());
            }
            let [needed, listed] = [direction, pin.direction].map(pins::direction_name);
            Err(format!("`{}` must be an {needed}, and {file} has it as an {listed}", pin.signal))
        })
    }

    fn check_others(&self, wire: &Wire) -> Result<(), String> {
        let port = &wire.port;
        self.wires.iter().filter(|(other, _)| other.port == *port).try_for_each(|(other, line)| {
            if let Some(bit) = wire.bits.clone().find(|bit| other.bits.contains(bit)) {
                let pin = pins::find(&self.list.pins, port, bit).map_or(port, |pin| &pin.signal);
                return Err(format!("`{pin}` is used twice: here, and on line {line}"));
            }
            let may_share = match wire.direction() {
                Direction::Input => true,
                Output => wire.peripheral == other.peripheral,
                InOut => false,
            };
            if may_share && wire.direction() == other.direction() {
                return Ok(());
            }
            Err(format!("the bus `{port}` has another job on line {line}; give these pins their own name in the pin list"))
        })
    }
}
