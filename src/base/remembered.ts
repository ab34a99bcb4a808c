/** Works out `make` once for each object, which must not change afterwards. */
export function remembered<Given extends object, Made>(make: (given: Given) => Made): (given: Given) => Made {
  const known = new WeakMap<Given, Made>();
  return (given) => {
    if (!known.has(given)) known.set(given, make(given));
    return known.get(given)!;
  };
}
