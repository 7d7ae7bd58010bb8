//! The core. The names of its ports ask for the clock, the keyboard, the serial line and the monitor.

use sandgate::Target;
use sandgate::cores::{FramesOut, Keyboard, Link, Ps2Out, ResetDelay, VGA_LATENCY, VgaController};
use sandgate::hdl::*;

use crate::{COLORS, LAST_X, LAST_Y, SIZE};

const LEFT: u64 = 0x16B;
const RIGHT: u64 = 0x174;
const UP: u64 = 0x175;
const DOWN: u64 = 0x172;

/// Moves the logo between two pictures, and draws it as the beam passes.
#[derive(LogicBlock, Default, Documented, DocumentedFieldsOpt)]
pub struct Logo {
    about: About<Self>,
    pub clock: Signal<In, Clock>,
    pub locked: Signal<In, Bit>,
    pub ps2_clk: Signal<InOut, Bit>,
    pub ps2_dat: Signal<InOut, Bit>,
    pub uart_rx: Signal<In, Bit>,
    pub uart_tx: Signal<Out, Bit>,
    pub vga_clk: Signal<Out, Bit>,
    pub vga_hs_n: Signal<Out, Bit>,
    pub vga_vs_n: Signal<Out, Bit>,
    pub vga_blank_n: Signal<Out, Bit>,
    pub vga_rgb: Signal<Out, Bits<24>>,
    power: ResetDelay,
    video: VgaController,
    keyboard: Keyboard,
    link: Link,
    colors: [Const<Bits<24>>; 4],
    x: Reg<Bits<10>>,
    y: Reg<Bits<10>>,
    goes_left: Reg<Bit>,
    goes_up: Reg<Bit>,
    color: Reg<Bits<2>>,
    /// The beam, from the logo's corner.
    u: Signal<Local, Bits<10>>,
    v: Signal<Local, Bits<10>>,
}
module!(Logo as "Logo", LAST_X, LAST_Y, SIZE, VGA_LATENCY, LEFT, RIGHT, UP, DOWN);

impl Logo {
    pub fn new(target: &Target) -> Self {
        Self {
            power: ResetDelay::new(),
            keyboard: Keyboard::new(),
            link: Link::new(target),
            colors: COLORS.map(Const::number),
            x: Reg::holding("x"),
            y: Reg::holding("y"),
            goes_left: Reg::holding("goes left"),
            goes_up: Reg::holding("goes up"),
            color: Reg::holding("color"),
            ..Self::default()
        }
    }
}

impl Logic for Logo {
    #[hdl_gen]
    fn update(&mut self) {
        clock!(self, clock, power, video, keyboard, link);
        dff_setup!(self, clock, x, y, goes_left, goes_up, color);
        self.power.locked.next = self.locked.val();
        self.video.reset.next = self.power.reset.val();
        self.keyboard.reset.next = self.power.reset.val();
        Signal::<InOut, Bit>::link(&mut self.ps2_clk, &mut self.keyboard.ps2_clk);
        Signal::<InOut, Bit>::link(&mut self.ps2_dat, &mut self.keyboard.ps2_dat);
        self.link.reset.next = self.power.reset.val();
        self.link.rx.next = self.uart_rx.val();
        self.uart_tx.next = self.link.tx.val();
        FramesOut::join(&mut self.video.link, &mut self.link.video);
        Ps2Out::join(&mut self.link.keyboard, &mut self.keyboard.link);
        self.vga_clk.next = self.video.vga_clk.val();
        self.vga_hs_n.next = self.video.hs_n.val();
        self.vga_vs_n.next = self.video.vs_n.val();
        self.vga_blank_n.next = self.video.blank_n.val();
        self.vga_rgb.next = self.video.rgb.val();

        self.u.next = self.video.x.val() - VGA_LATENCY - self.x.q.val();
        self.v.next = self.video.y.val() - self.y.q.val();
        self.video.color.next = 0.into();
        if self.u.val() < SIZE && self.v.val() < SIZE {
            comment!("Between the diagonals, in the top half or in the bottom half.");
            if (self.u.val() >= self.v.val() && self.u.val() + self.v.val() < SIZE)
                || (self.u.val() <= self.v.val() && self.u.val() + self.v.val() >= SIZE - 1)
            {
                for i in 0..4 {
                    if self.color.q.val().index() == i {
                        self.video.color.next = self.colors[i].val();
                    }
                }
            }
        }

        if self.video.new_frame.val() {
            if self.goes_left.q.val() && self.x.q.val() > 0 {
                self.x.d.next = self.x.q.val() - 1;
            } else if !self.goes_left.q.val() && self.x.q.val() < LAST_X {
                self.x.d.next = self.x.q.val() + 1;
            } else {
                self.goes_left.d.next = !self.goes_left.q.val();
                self.color.d.next = self.color.q.val() + 1;
            }
            if self.goes_up.q.val() && self.y.q.val() > 0 {
                self.y.d.next = self.y.q.val() - 1;
            } else if !self.goes_up.q.val() && self.y.q.val() < LAST_Y {
                self.y.d.next = self.y.q.val() + 1;
            } else {
                self.goes_up.d.next = !self.goes_up.q.val();
                self.color.d.next = self.color.q.val() + 1;
            }
        }
        if self.keyboard.pressed.val() {
            if self.keyboard.key.val() == LEFT || self.keyboard.key.val() == RIGHT {
                self.goes_left.d.next = self.keyboard.key.val() == LEFT;
            } else if self.keyboard.key.val() == UP || self.keyboard.key.val() == DOWN {
                self.goes_up.d.next = self.keyboard.key.val() == UP;
            }
        }
        if self.power.reset.val() {
            self.x.d.next = 0.into();
            self.y.d.next = 0.into();
            self.goes_left.d.next = false;
            self.goes_up.d.next = false;
            self.color.d.next = 0.into();
        }
    }
}
