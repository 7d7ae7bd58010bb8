//! The README that lets a generated project stand alone.

use sandgate_constraints::Board;

use crate::project::Project;

pub fn readme(name: &str, project: &Project, summary: &str, manual: &str) -> String {
    let (Board { title, quartus, .. }, design) = (project.board(), escape(&project.origin.design));
    let keyboard = if project.wiring.has("ps2") {
        "A PS/2 keyboard is optional. Plug it in before you program the board.\n"
    } else {
        ""
    };
    format!(
        "\
# {design} for the {title}

{summary}, on a 640x480 VGA screen at 60 Hz.

sandgate generated this project. To change it, change what it was made from and run `sandgate gen` again. It has been
checked in simulation only, never in Quartus or on a board.

You need {quartus}, a VGA monitor and a USB cable in the Blaster port.
{keyboard}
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
| 10036 | A signal is assigned but never read | Each such signal has a lint waiver in the Verilog, with its reason. |
| 13024, 13410 | Output pins are stuck at VCC or GND | Chip enables, and spare bits of colours, addresses and lights, are constant. |
| 15714, 306006 | Pins have no drive strength or load assigned | The defaults are meant. |
| 169177 | Pins must meet the requirements for 3.3 V | It is advice to the board's designer. |
| 20028, 292013 | Parallel compilation or LogicLock is not licensed | The design needs neither. |

Do not pass over unmet timing, a constraint that was ignored, or a register that could not be packed into its I/O cell.

{manual}"
    )
}

/// Keeps a user's text from being read as Markdown or HTML. An underscore inside a word is harmless.
pub fn escape(text: &str) -> String {
    let is_word = text.starts_with(char::is_alphanumeric)
        && text.chars().all(|letter| letter.is_alphanumeric() || letter == '_');
    let backslash = |letter: char| (!is_word && letter.is_ascii_punctuation()).then_some('\\');
    text.chars().flat_map(|letter| backslash(letter).into_iter().chain([letter])).collect()
}
