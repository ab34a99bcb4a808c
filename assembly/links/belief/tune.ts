const T = memory.data<f32>([4, 0.1, 0.5, 10, 1, 0.005, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0]);
export function K(i: i32): f32 {
  return load<f32>(T + 4 * i);
}
export function tuneAt(): usize {
  return T;
}
