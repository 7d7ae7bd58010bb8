//! The README that lets a generated project stand alone.

use sandgate_constraints::Board;
use sandgate_rules::sand::RuleSet;

pub fn readme(name: &str, rules: &RuleSet, board: &Board, signature: u32) -> String {
    let Board { title, quartus, .. } = board;
    let elements = rules.iter().map(|(code, spec)| {
        let key = rules
            .key_for(code)
            .map(|(key, presses)| key.name().to_owned() + if presses == 2 { " twice" } else { "" });
        format!("| {} | {} | {:06b} |\n", escape(&spec.name), escape(&key.unwrap_or_default()), code.0)
    });
    let elements: String = elements.collect();
    format!(
        "\
# Falling sand for the {title}

Every pixel of a 640x480 VGA screen is a cell, updated 60 times a second. sandgate generated this project;
to change it, change the rule file and run `sandgate gen` again. sandgate's authors have checked the design in
simulation only, never in Quartus or on a board. Run the self-test below first.

You need {quartus}, a VGA monitor and a USB cable in the Blaster port.
A PS/2 keyboard is optional. Plug it in before you program the board.

## Compile and program

By menu:
1. File > Open Project, and choose `{name}.qpf`.
2. Processing > Start Compilation. Check that the timing analysis reports no failing path.
3. Set the board's RUN/PROG switch to RUN. In Tools > Programmer, choose the USB-Blaster, add `{name}.sof`
   and press Start.

By command, in this folder:

```sh
quartus_sh --flow compile {name}
quartus_pgm -c USB-Blaster -m JTAG -o \"p;{name}.sof\"
```

## Warnings

Public reports of other designs suggest that Quartus will give some of these. They are harmless.

| Warning | About | Why it does not matter |
|---|---|---|
| 10030 | `data_a`, `waddr_a` or `we_a` of a ROM has no driver | A ROM has no write port. On any other net, this is a fault. |
| 10036 | `unused` or `unused_bits` is never read | These gather the bits that a module has no use for. |
| 13024, 13410 | Output pins are stuck at VCC or GND | Chip enables, and spare bits of colours, addresses and lights, are constant. |
| 15714, 306006 | Pins have no drive strength or load assigned | The defaults are meant. |
| 169177 | Pins must meet the requirements for 3.3 V | It is advice to the board's designer. |
| 20028, 292013 | Parallel compilation or LogicLock is not licensed | The design needs neither. |

Do not pass over unmet timing, a constraint that was ignored, or a register that could not be packed into its I/O cell.

## Self-test

Press KEY1 and KEY2 together and let go. The design fills all the SRAM it uses with noise and with its
complement, runs the rules on that noise, and stops. Within a second the 7-segment displays should read

    {signature:08X}

They show B and D as `b` and `d`. Any other value means that the SRAM, its timing or the logic is at fault.
Press KEY0 and KEY3 together to return to the game.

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

/// Keeps a user's text from being read as Markdown or HTML. An underscore inside a word is harmless.
fn escape(text: &str) -> String {
    let is_word = text.starts_with(char::is_alphanumeric)
        && text.chars().all(|letter| letter.is_alphanumeric() || letter == '_');
    let backslash = |letter: char| (!is_word && letter.is_ascii_punctuation()).then_some('\\');
    text.chars().flat_map(|letter| backslash(letter).into_iter().chain([letter])).collect()
}
