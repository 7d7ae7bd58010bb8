//! Implements [`Model`] for the waterfall.

use sandgate::editor::Setting;
use sandgate::witness::Witness;
use sandgate::{Input, Key, Lights, Model, Picture, State};
use waterfall_facts::Rect;
use waterfall_model::Waterfall;

use super::layout::pack;
use super::restore::restore;
use super::sliders::SLIDERS;

/// The waterfall's golden model, wrapped so that sandgate can run it as a [`Model`].
#[derive(Clone)]
pub struct Golden(pub Waterfall);

impl Model for Golden {
    fn advance(&mut self, input: &Input) {
        self.0.advance(input);
    }

    fn picture(&self) -> Picture {
        self.0.picture()
    }

    fn lights(&self) -> Lights {
        self.0.lights()
    }

    fn serial(&self) -> Vec<u8> {
        self.0.report().into_bytes()
    }

    fn settings(&self) -> Vec<Setting> {
        SLIDERS.iter().map(|slider| slider.setting(&self.0.controls.settings)).collect()
    }

    fn adjust(&mut self, _: u32, setting: usize, value: f64) -> Vec<Key> {
        SLIDERS[setting].taps(&self.0.controls.settings, value)
    }

    fn witness(&self) -> Option<&dyn Witness> {
        Some(self)
    }

    fn restored(&self, state: &State) -> Option<Box<dyn Model>> {
        Some(Box::new(Self(restore(state))))
    }

    fn state(&self) -> State {
        let (controls, settings) = (&self.0.controls, &self.0.controls.settings);
        let solids = settings
            .solids
            .iter()
            .enumerate()
            .flat_map(|(solid, rect)| edges(&format!("solid {solid}"), rect));
        let [launch_x, launch_y] = settings.launch.map(|speed| speed & 0x7FFF);
        let numbers = [
            ("first slot", settings.placed),
            ("end slot", settings.placed + settings.particles),
            ("flow", settings.flow),
            ("gravity", settings.gravity),
            ("keep x", settings.keep[0]),
            ("keep y", settings.keep[1]),
            ("bounce x", settings.bounce[0]),
            ("bounce y", settings.bounce[1]),
            ("scatter", settings.scatter),
            ("source x", settings.source[0]),
            ("source y", settings.source[1]),
            ("launch x", launch_x),
            ("launch y", launch_y),
            ("bar x", settings.bar.left),
            ("bar y", settings.bar.top),
            ("span x", settings.bar.right - settings.bar.left),
            ("span y", settings.bar.bottom - settings.bar.top),
        ];
        State::default()
            .with_registers(numbers.map(|(name, number)| (name, number as u32)))
            .with_registers(solids.chain(edges("bar", &settings.bar)))
            .with_registers(controls.decoder.state())
            .with_registers(self.0.self_test.state())
            .with_registers([
                ("paused", controls.is_paused.into()),
                ("held keys", controls.held.into()),
                ("random", self.0.random),
                ("bank", self.0.is_odd_frame.into()),
                ("live", self.0.live() as u32),
                ("report line", self.0.report_line as u32),
            ])
            .with_memory(pack(&self.0))
    }
}

fn edges(name: &str, rect: &Rect) -> [(String, u32); 4] {
    [("left", rect.left), ("right", rect.right), ("top", rect.top), ("bottom", rect.bottom)]
        .map(|(edge, pixel)| (format!("{name} {edge}"), pixel as u32))
}
