//! The block functions of two counter-based random generators.

/// The low half first.
pub fn halves(word: u64) -> [u32; 2] {
    [word as u32, (word >> 32) as u32]
}

/// ThreeFry 2x32, with 20 rounds.
pub fn three_fry_block(key: u64, counter: u64) -> u64 {
    const ROTATIONS: [[u32; 4]; 2] = [[13, 15, 26, 6], [17, 29, 16, 24]];
    let ([low, high], [mut a, mut b]) = (halves(key), halves(counter));
    let keys = [low, high, low ^ high ^ 0x1BD1_1BDA];
    (a, b) = (a.wrapping_add(low), b.wrapping_add(high));
    for round in 1..=5 {
        for rotation in ROTATIONS[(round - 1) % 2] {
            a = a.wrapping_add(b);
            b = b.rotate_left(rotation) ^ a;
        }
        a = a.wrapping_add(keys[round % 3]);
        b = b.wrapping_add(keys[(round + 1) % 3]).wrapping_add(round as u32);
    }
    u64::from(b) << 32 | u64::from(a)
}

/// Philox 4x32, with 10 rounds.
pub fn philox_block(key: u64, counter: u128) -> [u32; 4] {
    let (mut key, [[a, b], [c, d]]) = (halves(key), [halves(counter as u64), halves((counter >> 64) as u64)]);
    let mut words = [a, b, c, d];
    for _ in 0..10 {
        let first = halves(u64::from(words[0]) * 0xD251_1F53);
        let second = halves(u64::from(words[2]) * 0xCD9E_8D57);
        words = [second[1] ^ words[1] ^ key[0], second[0], first[1] ^ words[3] ^ key[1], first[0]];
        key = [key[0].wrapping_add(0x9E37_79B9), key[1].wrapping_add(0xBB67_AE85)];
    }
    words
}
