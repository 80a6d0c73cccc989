/* A CRC-32 is a polynomial over GF(2), held here with x^0 in the top bit. */
const POLYNOMIAL = 0xedb88320;
const X_TO_THE_8TH = 1 << 23;

function multiply(a: number, b: number): number {
  let product = 0;
  let shifted = b;
  for (let bit = 31; bit >= 0; bit--) {
    if ((a >>> bit) & 1) product ^= shifted;
    shifted = shifted & 1 ? (shifted >>> 1) ^ POLYNOMIAL : shifted >>> 1;
  }
  return product;
}

/** The CRC-32 of two stretches of bytes in a row: the first one's, times x^8 per later byte. */
export function joinCrcs(first: number, second: number, secondSize: number): number {
  let crc = first;
  let power = X_TO_THE_8TH;
  for (let left = secondSize; left > 0; left = Math.floor(left / 2)) {
    if (left % 2 === 1) crc = multiply(crc, power);
    power = multiply(power, power);
  }
  return (crc ^ second) >>> 0;
}
