//! Encodes a packet's words as bytes on the line, and decodes them again.

use sandgate_hdl::cores::link::protocol::DELIMITER;

/// Encodes the words and their CRC, lowest bit first and seven bits to a byte, between two delimiters.
pub fn encode(words: &[u16]) -> Vec<u8> {
    let mut bytes = Vec::from_iter(words.iter().flat_map(|word| word.to_le_bytes()));
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    let groups = regroup(&bytes, 8, 7).into_iter().map(|group| group | 0x80);
    [DELIMITER as u8].into_iter().chain(groups).chain([DELIMITER as u8]).collect()
}

/// Decodes the bytes that stood between two delimiters. Returns `None` if they are damaged.
pub fn decode(groups: &[u8]) -> Option<Vec<u16>> {
    let mut bytes = regroup(groups, 7, 8);
    bytes.truncate(groups.len() * 7 / 16 * 2);
    let (bytes, crc) = bytes.split_last_chunk()?;
    let words = bytes.as_chunks().0.iter().map(|word| u16::from_le_bytes(*word));
    (crc32fast::hash(bytes) == u32::from_le_bytes(*crc)).then(|| words.collect())
}

/// Repacks groups of `from` bits into groups of `to` bits, of which the last may be short.
fn regroup(groups: &[u8], from: usize, to: usize) -> Vec<u8> {
    let bits = Vec::from_iter(groups.iter().flat_map(|group| (0..from).map(move |bit| group >> bit & 1)));
    bits.chunks(to).map(|bits| bits.iter().rfold(0, |group, bit| group << 1 | bit)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_packet_of_any_length_comes_back_and_no_lost_or_changed_byte_passes() {
        for length in 1..16 {
            let words = Vec::from_iter((0..length).map(|word: u16| word.wrapping_mul(0x9E37)));
            let line = encode(&words);
            let groups = &line[1..line.len() - 1];
            assert!(groups.iter().all(|group| *group >= 0x80));
            assert_eq!(decode(groups), Some(words));
            for at in 0..groups.len() {
                assert_eq!(decode(&[&groups[..at], &groups[at + 1..]].concat()), None);
                assert_eq!(decode(&[&groups[..at], &[groups[at] ^ 1], &groups[at + 1..]].concat()), None);
            }
        }
    }
}
