//! The waterfall's sliders in `play`. Each works the two keys that step its setting on the board.

use sandgate::Key;
use sandgate::editor::Setting;
use sandgate::geometry::{HEIGHT, WIDTH};
use waterfall_facts::controls::{
    BOUNCE_STEP, Command, FLOW_STEP, GRAVITY_STEP, KEYS, MAX_FLOW, MAX_GRAVITY, SIZE_STEP,
};
use waterfall_facts::{PER_SPEED, Settings, WHOLE};

pub struct Slider {
    name: &'static str,
    read: fn(&Settings) -> i32,
    /// How many of the hardware's units make 1 in a scene file.
    unit: i32,
    step: i32,
    most: i32,
    /// The commands for less and for more.
    commands: [Command; 2],
}

pub const SLIDERS: [Slider; 5] = [
    Slider {
        name: "flow",
        read: |settings| settings.flow,
        unit: 1,
        step: FLOW_STEP,
        most: MAX_FLOW,
        commands: [Command::LessFlow, Command::MoreFlow],
    },
    Slider {
        name: "gravity",
        read: |settings| settings.gravity,
        unit: PER_SPEED,
        step: GRAVITY_STEP,
        most: MAX_GRAVITY,
        commands: [Command::LessGravity, Command::MoreGravity],
    },
    Slider {
        name: "bounce",
        read: |settings| settings.bounce[1],
        unit: WHOLE,
        step: BOUNCE_STEP,
        most: WHOLE,
        commands: [Command::LessBounce, Command::MoreBounce],
    },
    Slider {
        name: "bar width",
        read: |settings| settings.bar.right - settings.bar.left + 1,
        unit: 1,
        step: SIZE_STEP,
        most: WIDTH as i32,
        commands: [Command::Narrower, Command::Wider],
    },
    Slider {
        name: "bar height",
        read: |settings| settings.bar.bottom - settings.bar.top + 1,
        unit: 1,
        step: SIZE_STEP,
        most: HEIGHT as i32,
        commands: [Command::Thinner, Command::Thicker],
    },
];

impl Slider {
    pub fn setting(&self, settings: &Settings) -> Setting {
        let [value, most, step] = [(self.read)(settings), self.most, self.step]
            .map(|units| f64::from(units) / f64::from(self.unit));
        Setting { name: self.name, value, most, step }
    }

    /// Returns the taps that bring the setting nearest to `wanted`. A scene may have left it between two steps, so it
    /// takes one tap more to reach either end.
    pub fn taps(&self, settings: &Settings, wanted: f64) -> Vec<Key> {
        let Setting { value, most, step, .. } = self.setting(settings);
        let steps = (wanted - value).abs() / step;
        let count = if wanted <= 0.0 || wanted >= most { steps.ceil() } else { steps.round() };
        let command = self.commands[usize::from(wanted > value)];
        let key =
            KEYS.iter().find(|(_, own)| *own == command).and_then(|(key, _)| Key::named(&key.to_string()));
        key.into_iter().cycle().take(count as usize).collect()
    }
}
