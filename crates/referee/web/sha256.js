// SHA-256 (FIPS 180-4). Browsers do not offer their own on pages that came over plain HTTP.

const BLOCK_BYTES = 64;

/** @param {number} count */
function primes(count) {
  /** @type {number[]} */
  const found = [];
  for (let number = 2; found.length < count; number++) {
    if (found.every((prime) => number % prime !== 0)) found.push(number);
  }
  return found;
}

/**
 * The first 32 bits of a root's fractional part. Integer arithmetic gives the same in every
 * browser.
 * @param {number} number
 * @param {bigint} degree
 */
function fractionOfRoot(number, degree) {
  const scaled = BigInt(number) << (32n * degree);
  let root = 0n;
  for (let bit = 1n << 35n; bit > 0n; bit >>= 1n) {
    if ((root | bit) ** degree <= scaled) root |= bit;
  }
  return Number(BigInt.asIntN(32, root));
}

const FIRST_STATE = Int32Array.from(primes(8), (prime) => fractionOfRoot(prime, 2n));
const ROUND_CONSTANTS = Int32Array.from(primes(64), (prime) => fractionOfRoot(prime, 3n));
const schedule = new Int32Array(64);

/** @type {(word: number, bits: number) => number} */
const rotate = (word, bits) => (word >>> bits) | (word << (32 - bits));

/**
 * @param {Int32Array} state
 * @param {DataView} message
 * @param {number} offset
 */
function compressBlock(state, message, offset) {
  for (let i = 0; i < 16; i++) schedule[i] = message.getInt32(offset + 4 * i);
  for (let i = 16; i < 64; i++) {
    const far = schedule[i - 15];
    const near = schedule[i - 2];
    const farMix = rotate(far, 7) ^ rotate(far, 18) ^ (far >>> 3);
    const nearMix = rotate(near, 17) ^ rotate(near, 19) ^ (near >>> 10);
    schedule[i] = schedule[i - 16] + farMix + schedule[i - 7] + nearMix;
  }
  let [a, b, c, d, e, f, g, h] = state;
  for (let i = 0; i < 64; i++) {
    const choice = (e & f) ^ (~e & g);
    const majority = (a & b) ^ (a & c) ^ (b & c);
    const eMix = rotate(e, 6) ^ rotate(e, 11) ^ rotate(e, 25);
    const aMix = rotate(a, 2) ^ rotate(a, 13) ^ rotate(a, 22);
    const carried = h + eMix + choice + ROUND_CONSTANTS[i] + schedule[i];
    h = g;
    g = f;
    f = e;
    e = (d + carried) | 0;
    d = c;
    c = b;
    b = a;
    a = (carried + aMix + majority) | 0;
  }
  [a, b, c, d, e, f, g, h].forEach((word, i) => (state[i] += word));
}

/** @param {Uint8Array} bytes */
export function sha256(bytes) {
  const padded = new Uint8Array(Math.ceil((bytes.length + 9) / BLOCK_BYTES) * BLOCK_BYTES);
  const message = new DataView(padded.buffer);
  padded.set(bytes);
  padded[bytes.length] = 0x80;
  message.setBigUint64(padded.length - 8, BigInt(bytes.length) * 8n);

  const state = FIRST_STATE.slice();
  for (let at = 0; at < padded.length; at += BLOCK_BYTES) compressBlock(state, message, at);
  const digest = new DataView(new ArrayBuffer(32));
  state.forEach((word, i) => digest.setInt32(4 * i, word));
  return new Uint8Array(digest.buffer);
}

/** @param {Uint8Array} bytes */
export const toHex = (bytes) =>
  Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");

/** @param {string} hex */
export const fromHex = (hex) =>
  Uint8Array.from(hex.match(/../g) ?? [], (pair) => parseInt(pair, 16));

/** Returns 16 random bytes, in hex. */
export const randomHex = () => toHex(crypto.getRandomValues(new Uint8Array(16)));
