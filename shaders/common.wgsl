// Precedes each shader, after the constants that are generated from the tokens' definition.

fn byte_at(position: u32) -> u32 {
    return extractBits(bytes[position / 4u], position % 4u * 8u, 8u);
}
