//! What nothing depends on goes, across modules, and what must stay unread is waived.

use sandgate_constraints::PinRegister;
use sandgate_gen::verilog::Translation;
use sandgate_hdl::kit::*;

use crate::bench::{assert_lints_clean, files, first_difference_in_cycles, lint};

block!(Leaf {
    pub clock: Signal<In, Clock>,
    pub a: Signal<In, Bits<4>>,
    pub idle_input: Signal<In, Bits<4>>,
    pub sum: Signal<Out, Bits<4>>,
    pub twice: Signal<Out, Bits<4>>,
    pub inner: Signal<Out, Bits<4>>,
    pub idle_output: Signal<Out, Bits<4>>,
    total: Reg<Bits<4>>,
    idle_register: Reg<Bits<4>>,
});

impl Logic for Leaf {
    #[hdl_gen]
    fn update(&mut self) {
        dff_setup!(self, clock, total, idle_register);
        self.inner.next = self.a.val() + 3;
        self.total.d.next = self.inner.val();
        self.sum.next = self.total.q.val();
        self.twice.next = self.sum.val() << 1;
        self.idle_register.d.next = self.idle_register.q.val() + self.idle_input.val();
        self.idle_output.next = self.idle_register.q.val();
    }
}

block!(Keeper {
    pub clock: Signal<In, Clock>,
    pub a: Signal<In, Bits<4>>,
    pub shown: Signal<Out, Bits<4>>,
    score: Reg<Bits<4>>,
});

impl Logic for Keeper {
    #[hdl_gen]
    fn update(&mut self) {
        self.score.d.next = self.a.val();
        self.shown.next = self.score.q.val();
    }
}

block!(Core {
    pub clock: Signal<In, Clock>,
    pub a: Signal<In, Bits<4>>,
    pub spare: Signal<In, Bits<4>>,
    pub y: Signal<Out, Bits<4>>,
    pub extra: Signal<Out, Bits<4>>,
    first: Leaf,
    second: Leaf,
    idle_instance: Leaf,
    idle_rom: Rom<4, 4>,
    keeper: Keeper,
});

impl Logic for Core {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, first, second, idle_instance, idle_rom, keeper);
        self.idle_rom.read.next = true;
        self.idle_rom.address.next = self.spare.val();
        self.first.a.next = self.a.val();
        self.first.idle_input.next = self.idle_rom.data.val();
        self.second.a.next = !self.a.val();
        self.second.idle_input.next = self.idle_instance.sum.val();
        self.idle_instance.a.next = self.spare.val();
        self.idle_instance.idle_input.next = self.first.idle_output.val();
        self.keeper.a.next = self.a.val();
        self.y.next = self.first.sum.val() ^ self.second.twice.val();
        self.extra.next = self.a.val() >> 1;
    }
}

block!(Subject {
    pub clock: Signal<In, Clock>,
    pub a: Signal<In, Bits<8>>,
    pub ignored: Signal<In, Bit>,
    pub y: Signal<Out, Bits<4>>,
    core: Core,
});

impl Logic for Subject {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, core);
        self.core.a.next = self.a.val().get_bits::<4>(1);
        self.core.spare.next = 0.into();
        self.y.next = self.core.y.val();
    }
}

fn subject() -> Subject {
    let keeper = Keeper { score: Reg::holding("the score"), ..Keeper::default() };
    let core = Core { keeper, idle_rom: Rom::new("Idle_ROM", "", vec![0_u8; 16]), ..Core::default() };
    Subject { core, ..Subject::default() }
}

#[test]
fn what_nothing_depends_on_goes_and_the_rest_still_works() {
    let files = files(&subject());
    assert!(files.keys().eq(["rtl/Core.v", "rtl/Keeper.v", "rtl/Leaf.v", "rtl/Subject.v"]));
    assert!(files.values().all(|text| !text.contains("idle")), "{files:#?}");
    assert!(!files["rtl/Core.v"].contains("inner"));
    let drive = |subject: &mut Subject, cycle: usize| subject.a.next = (7 * cycle).to_bits();
    assert_eq!(first_difference_in_cycles(subject(), 20, |subject| &mut subject.clock, drive), None);
}

#[test]
fn outer_ports_and_state_stay() {
    let Translation { files, ports, state, .. } = Translation::of(&subject()).unwrap();
    assert!(ports.iter().map(|port| &port.name).eq(["clock", "a", "ignored", "y"]));
    assert!([".spare(", ".extra("].iter().all(|port| files["rtl/Subject.v"].contains(port)));
    let state: Vec<_> = state.iter().map(|it| [&it.holds, &it.module, &it.instance, &it.name]).collect();
    assert_eq!(state, [["the score", "Keeper", "core.keeper", "shown"]]);
    assert!(files["rtl/Keeper.v"].contains("    reg  [3:0] shown;"));
}

#[test]
fn an_output_is_traced_to_its_register() {
    let path =
        [("Core", "core"), ("Leaf", "first")].map(|(module, instance)| (module.into(), instance.into()));
    let registers = Translation::of(&subject()).unwrap().registers;
    assert_eq!(registers, [("y".to_owned(), PinRegister::new(path.into(), false))].into());
}

#[test]
fn each_waiver_has_a_reason_and_is_needed() {
    let files = files(&subject());
    assert_lints_clean(&files);
    let waivers =
        files.iter().flat_map(|(path, text)| text.match_indices("lint_off").map(move |(at, _)| (path, at)));
    let mut reasons = Vec::new();
    for (path, at) in waivers {
        let mut files = files.clone();
        let text = files.get_mut(path).unwrap();
        reasons.push(text[at..].lines().next().unwrap().split_once("// ").unwrap().1.to_owned());
        text.replace_range(at..at + "lint_off".len(), "lint_on");
        assert!(lint(&files).unwrap_err().contains("%Warning-UNUSED"), "{path}");
    }
    let (fixed, shared) = (
        "Unread, but the port is part of a fixed interface.",
        "Unread, but another instance needs the port.",
    );
    let (state, part) = (
        "Unread, but it is there for a testbench.",
        "Only part of the value matters here, and not [7:5], [0].",
    );
    assert_eq!(reasons, [fixed, shared, shared, state, part, fixed, fixed]);
}

#[test]
fn a_planted_signal_fails_the_lint() {
    let mut files = files(&subject());
    let text = files.get_mut("rtl/Subject.v").unwrap();
    *text = text.replace("endmodule", "wire planted = clock;\nendmodule");
    assert!(lint(&files).unwrap_err().contains("'planted'"));
}
