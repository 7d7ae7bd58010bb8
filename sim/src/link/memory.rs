//! Moves a state's memory to and from the board, a page at a time, through the board's page buffer.
//!
//! Only the words in which a page differs from the one before cross the line. Each request first loads the page that it
//! builds on, so it does not matter which of the lost requests the board has run.

use sandgate_base::SelfTest;
use sandgate_hdl::cores::link::protocol::*;

use super::line::Line;
use super::pages::{PAGE_WORDS, Page};
use super::{LinkError, instruction, numbers, report};

const MOST_IN_A_PUT: usize = 16;
/// The argument that makes `LOAD` and `STORE` move on to the next page afterwards.
const AND_NEXT: usize = 1;

/// A request that is being built, and the page that the board will be at once it has run.
#[derive(Default)]
struct Request {
    words: Vec<u16>,
    page: Option<u16>,
}

impl Request {
    /// Adds an instruction that acts on `page`, after picking that page if necessary. It adds at most three words.
    fn on_page(&mut self, code: u64, page: &Page, argument: usize) {
        if self.page != Some(page.number) {
            self.words.extend([instruction(PAGE, 0), page.number]);
        }
        self.words.push(instruction(code, argument));
        self.page = Some(page.number + argument as u16);
    }
}

/// Returns the instructions that write these words, each given with its offset, into the board's buffer.
pub fn puts(words: &[(usize, u16)]) -> Vec<u16> {
    let runs = words.chunk_by(|low, high| low.0 + 1 == high.0).flat_map(|run| run.chunks(MOST_IN_A_PUT));
    let put = |run: &[(usize, u16)]| instruction(PUT, (run.len() - 1) << 8 | run[0].0);
    runs.flat_map(|run| [put(run)].into_iter().chain(run.iter().map(|(_, word)| *word))).collect()
}

/// How many of these words fit `room` as [`puts`].
pub fn fitting(words: &[(usize, u16)], room: usize) -> usize {
    let counts = Vec::from_iter(1..=words.len().min(room));
    counts.partition_point(|count| puts(&words[..*count]).len() <= room)
}

pub fn write(
    line: &mut Line,
    pages: &[Page],
    memory: &[u16],
    mut progress: impl FnMut(f64),
) -> Result<(), LinkError> {
    let words =
        |page: &Page| Vec::from_iter(page.words.iter().map(|(offset, index)| (*offset, memory[*index])));
    // Each page's words that the board's buffer will not hold already.
    let news = Vec::from_iter(pages.iter().enumerate().map(|(number, page)| {
        let mut before = [None; PAGE_WORDS];
        if number > 0 && !page.is_shared {
            words(&pages[number - 1]).into_iter().for_each(|(offset, word)| before[offset] = Some(word));
        }
        Vec::from_iter(words(page).into_iter().filter(|(offset, word)| before[*offset] != Some(*word)))
    }));
    let mut done = (0, 0);
    while done.0 < pages.len() {
        (_, done) = line.transfer(|room| {
            let (mut request, (mut page, mut sent)) = (Request::default(), done);
            // A page takes up to three words to load and three to store. The rest of the room goes to its new words.
            while page < pages.len() && request.words.len() + 8 <= room {
                if sent > 0 || pages[page].is_shared {
                    request.on_page(LOAD, &pages[page], 0);
                } else if request.words.is_empty() && page > 0 {
                    request.on_page(LOAD, &pages[page - 1], AND_NEXT);
                }
                let due = &news[page][sent..];
                let count = fitting(due, room - request.words.len() - 3);
                request.words.extend(puts(&due[..count]));
                request.on_page(STORE, &pages[page], AND_NEXT);
                sent += count;
                if count < due.len() {
                    break;
                }
                (page, sent) = (page + 1, 0);
            }
            (request.words, (page, sent))
        })?;
        progress(done.0 as f64 / pages.len() as f64);
    }
    Ok(())
}

pub fn read(line: &mut Line, pages: &[Page], mut progress: impl FnMut(f64)) -> Result<Vec<u16>, LinkError> {
    let builds_on_last = |page: usize| {
        let (own, last) = (pages[page].span(), pages[page.saturating_sub(1)].span());
        page > 0 && last.start <= own.start && own.end <= last.end
    };
    // The buffer holds the previous page, overwritten with as much of the next as has arrived.
    let mut buffer = [0; PAGE_WORDS];
    let (mut memory, mut page, mut from) = (Vec::new(), 0, 0);
    // Asking for more pages than the reply has room for only wastes time on the line, so this limits how many.
    let mut ahead = pages.len();
    while page < pages.len() {
        let first = page;
        let (reply, ()) = line.transfer(|room| {
            let mut request = Request { words: vec![instruction(ROOM, room - 1)], page: None };
            if builds_on_last(page) {
                request.on_page(LOAD, &pages[page - 1], AND_NEXT);
            }
            for (next, own) in pages.iter().enumerate().skip(page).take(ahead) {
                if request.words.len() + 5 > room {
                    break;
                }
                request.on_page(LOAD, own, AND_NEXT);
                let start = own.span().start.max(if next == page { from } else { 0 });
                request.words.extend((start > 0).then(|| instruction(FROM, start)));
                request
                    .words
                    .push(instruction(if builds_on_last(next) { CHANGES } else { WORDS }, own.span().end));
            }
            (request.words, ())
        })?;
        for run in runs(&reply).ok_or(LinkError::Garbled)? {
            let own = pages.get(page).ok_or(LinkError::Garbled)?;
            if let Some((start, words)) = run {
                from = start + words.len();
                buffer[start..from].copy_from_slice(words);
            }
            // A run that ends the page may be the last thing that the reply had room for.
            if run.is_none() {
                memory.extend(own.words.iter().map(|(offset, _)| buffer[*offset]));
                (page, from) = (page + 1, 0);
            }
        }
        if from == PAGE_WORDS {
            memory.extend(pages[page].words.iter().map(|(offset, _)| buffer[*offset]));
            (page, from) = (page + 1, 0);
        }
        ahead = 4 * (page - first + 1);
        progress(page as f64 / pages.len() as f64);
    }
    Ok(memory)
}

/// Words that follow each other in a page, and the offset of the first.
type Run<'a> = (usize, &'a [u16]);

/// Splits a reply into its runs, with `None` at the end of each page. Each run is followed by its length, so the reply
/// is read from its end. The whole result is `None` if the reply is malformed.
pub fn runs(mut reply: &[u16]) -> Option<Vec<Option<Run<'_>>>> {
    let mut runs = Vec::new();
    while let Some((trailer, rest)) = reply.split_last() {
        let [end, count] = trailer.to_le_bytes().map(usize::from);
        let words;
        (reply, words) = rest.split_at(rest.len().checked_sub(count)?);
        let start = if end == 0 { PAGE_WORDS } else { end }.checked_sub(count)?;
        runs.push((count > 0).then_some((start, words)));
    }
    runs.reverse();
    Some(runs).filter(|runs| !runs.is_empty())
}

/// Whether the board holds this `memory`. It compares signatures, so the words need not cross the line.
pub fn agrees(line: &mut Line, pages: &[Page], memory: &[u16]) -> Result<bool, LinkError> {
    let rows = pages
        .iter()
        .flat_map(|page| page.words.chunk_by(|low, high| low.0 + 1 == high.0).map(move |row| (page, row)));
    let rows = Vec::from_iter(rows);
    let mut done = 0;
    while done < rows.len() {
        let (reply, count) = line.transfer(|room| {
            let (mut request, mut count, mut loaded) = (Request::default(), 0, None);
            for (page, row) in &rows[done..] {
                if request.words.len() + 7 > room {
                    break;
                }
                let is_new = loaded.replace(std::ptr::from_ref(*page)) != Some(std::ptr::from_ref(*page));
                if is_new {
                    request.on_page(LOAD, page, AND_NEXT);
                }
                request.words.extend((!is_new || row[0].0 > 0).then(|| instruction(FROM, row[0].0)));
                request.words.push(instruction(SUM, row[0].0 + row.len()));
                count += 1;
            }
            request.words.extend(report(SIGNATURE));
            (request.words, count)
        })?;
        let words =
            rows[done..done + count].iter().flat_map(|(_, row)| *row).map(|(_, index)| memory[*index]);
        if numbers(&reply) != [words.fold(0, SelfTest::fold)] {
            return Ok(false);
        }
        done += count;
    }
    Ok(true)
}
