//! The game's part of a generated project's README.

use sand_facts::RuleSet;
use sandgate::escape_markdown;

pub fn manual(rules: &RuleSet) -> String {
    let elements = rules.iter().map(|(code, spec)| {
        let key = rules
            .key_for(code)
            .map(|(key, presses)| key.name().to_owned() + if presses == 2 { " twice" } else { "" });
        format!(
            "| {} | {} | {:06b} |\n",
            escape_markdown(&spec.name),
            escape_markdown(&key.unwrap_or_default()),
            code.0
        )
    });
    let elements: String = elements.collect();
    format!(
        "\
## Controls

| Action | Keyboard | Board, while SW16 is up |
|---|---|---|
| Move the cursor | arrows | KEY3 left, KEY0 right, KEY1 up, KEY2 down |
| Draw | hold Space | SW17 up |
| Choose the element | its key | SW5:0 |
| Brush radius | `-` and `=` | SW9:6 |
| Step a faucet's size | `1` to `4` | SW11:10 picks, raising SW12 steps |
| Pause | `p` | SW14 |
| Fill the screen | Esc | raising SW15 |
| Troll | `t` | raising SW13 |
| Reset | | KEY0 with KEY3, in either mode |

From the left, the displays show the element's code in hex, P in a pause, the radius and the four faucet sizes.

| Element | Key | SW5:0 |
|---|---|---|
{elements}"
    )
}
