// Double-precision functions for TypeScript, whose own `Math` gives different bits on different runtimes.

export function exp(x: f64): f64 {
  return Math.exp(x);
}

export function log(x: f64): f64 {
  return Math.log(x);
}

export function log10(x: f64): f64 {
  return Math.log10(x);
}

export function sin(x: f64): f64 {
  return Math.sin(x);
}

export function cos(x: f64): f64 {
  return Math.cos(x);
}

export function pow(base: f64, exponent: f64): f64 {
  return Math.pow(base, exponent);
}

export function atan2(y: f64, x: f64): f64 {
  return Math.atan2(y, x);
}
