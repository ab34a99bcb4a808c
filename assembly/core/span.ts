import { allocateBytes, reserveBytes } from "./arena";
import { Bounds, CHECKED, SPARE_BYTES } from "./bounds";

/** Where a span points once it has left its block. Any use of it fails. */
const NOWHERE: usize = 0x7fffff00;

/**
 * An array of numbers or of structs' handles. It has no length: the release compiles it to a bare address,
 * and the checked build refuses any access that leaves its block. Indices count items, not bytes.
 * Vectors may run into the spare one after the block, so loops need no tail.
 */
@unmanaged
export class Span<T> {
  [key: number]: T;

  /** The address of an item, from which the block must hold `bytes` more. */
  @inline private at(index: i32, bytes: i64): usize {
    if (CHECKED) Bounds.check(changetype<usize>(this), index, sizeof<T>(), bytes);
    return changetype<usize>(this) + ((<usize>index) << alignof<T>());
  }

  /** `span[index]` */
  @inline @operator("[]") get(index: i32): T {
    return load<T>(this.at(index, sizeof<T>()));
  }

  /** `span[index] = value`. With `+=` and its kin, the index is worked out twice. */
  @inline @operator("[]=") set(index: i32, value: T): void {
    store<T>(this.at(index, sizeof<T>()), value);
  }

  /** The span that starts at item `index`, which may be negative. A loop may step out of the block, if it does not use the result. */
  @inline from(index: i32): Span<T> {
    const address = changetype<usize>(this);
    if (CHECKED && !Bounds.holds(address, <i64>index * sizeof<T>())) return changetype<Span<T>>(NOWHERE);
    return changetype<Span<T>>(address + ((<usize>index) << alignof<T>()));
  }

  /** A number that rises with the span's place in memory. Stored and read back through `as`, it is the span again. */
  @inline place(): u32 {
    return changetype<u32>(this);
  }

  /** Whether it starts before another part of the same block. */
  @inline @operator("<") precedes(other: Span<T>): bool {
    return changetype<usize>(this) < changetype<usize>(other);
  }

  /** The same bytes as items of another type. */
  @inline as<U>(): Span<U> {
    return changetype<Span<U>>(this);
  }

  /** The vector that starts at item `index`: four items, where they are of 32 bits. */
  @inline load4(index: i32): v128 {
    return v128.load(this.at(index, 0));
  }

  /** Writes that vector. */
  @inline store4(index: i32, lanes: v128): void {
    v128.store(this.at(index, 0), lanes);
  }

  /** As `span[index]`, for an item that may be padding of the last vector. */
  @inline lane(index: i32): T {
    return load<T>(this.at(index, <i64>sizeof<T>() - SPARE_BYTES));
  }

  /** Such an item in every lane. */
  @inline splat4(index: i32): v128 {
    return v128.load_splat<T>(this.at(index, <i64>sizeof<T>() - SPARE_BYTES));
  }

  /** As `splat4`, for a constant index from 0 to 3. Only so does the optimiser spare an addition. */
  @inline splatLane(lane: i32): v128 {
    const address = this.at(0, <i64>sizeof<T>() * (lane + 1) - SPARE_BYTES);
    if (lane < 2) return lane == 0 ? v128.load32_splat(address) : v128.load32_splat(address, 4);
    return lane == 2 ? v128.load32_splat(address, 8) : v128.load32_splat(address, 12);
  }

  /** Two items of 64 bits as a vector. */
  @inline pick2(a: i32, b: i32): v128 {
    return v128.load64_lane(this.at(b, 8), v128.load64_zero(this.at(a, 8)), 1);
  }

  /** Four items of 32 bits as a vector. */
  @inline pick4(a: i32, b: i32, c: i32, d: i32): v128 {
    const low = v128.load32_lane(this.at(b, 4), v128.load32_zero(this.at(a, 4)), 1);
    return v128.load32_lane(this.at(d, 4), v128.load32_lane(this.at(c, 4), low, 2), 3);
  }

  /** The same, from a vector of their offsets in bytes. Taking those out two at a time is faster than one by one. */
  @inline gather4(offsets: v128): v128 {
    if (CHECKED) {
      const pairs = i32x4.max_u(offsets, i32x4.shuffle(offsets, offsets, 2, 3, 0, 1));
      this.at(<i32>(max<u32>(i32x4.extract_lane(pairs, 0), i32x4.extract_lane(pairs, 1)) >> 2), 4);
    }
    const addresses = i32x4.add(i32x4.splat(changetype<i32>(this)), offsets);
    const low = i64x2.extract_lane(addresses, 0);
    const high = i64x2.extract_lane(addresses, 1);
    let values = v128.load32_zero(<usize>low);
    values = v128.load32_lane(<usize>(low >>> 32), values, 1);
    values = v128.load32_lane(<usize>high, values, 2);
    return v128.load32_lane(<usize>(high >>> 32), values, 3);
  }

  /** Sets the first `count` items to zero. */
  @inline clear(count: i32): void {
    memory.fill(this.at(0, <i64>count * sizeof<T>()), 0, (<usize>count) << alignof<T>());
  }

  /** Sets the first `count` items, and gives the span back. */
  fill(value: T, count: i32): Span<T> {
    if (sizeof<T>() == 1) memory.fill(this.at(0, count), <u8>value, count);
    else for (let i = 0; i < count; i++) this[i] = value;
    return this;
  }

  /** Takes the first `count` items of `source`, which may overlap it. */
  @inline copy(source: Span<T>, count: i32): void {
    const bytes = <i64>count * sizeof<T>();
    memory.copy(this.at(0, bytes), source.at(0, bytes), <usize>bytes);
  }
}

/** A new span of `rows` x `columns` items with arbitrary contents. */
export function reserve<T>(rows: i32, columns: i32 = 1): Span<T> {
  return changetype<Span<T>>(reserveBytes(<f64>rows * <f64>columns * <f64>sizeof<T>()));
}

/** As `reserve`, with every item zero. */
export function allocate<T>(rows: i32, columns: i32 = 1): Span<T> {
  return changetype<Span<T>>(allocateBytes(<f64>rows * <f64>columns * <f64>sizeof<T>()));
}
