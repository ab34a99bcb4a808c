// Describes a compiled module to TypeScript: its functions, constants and enums, and each struct that they reach.
import { CommonFlags, ElementKind } from "assemblyscript";

/** The number types that can cross, by the names of their typed arrays. Those under 32 bits cross only in spans. */
// prettier-ignore
const NUMBERS = {
  i8: "Int8", u8: "Uint8", i16: "Int16", u16: "Uint16", i32: "Int32", u32: "Uint32", usize: "Uint32",
  f32: "Float32", f64: "Float64",
};

const PRELUDE = `/** The address of a struct in the module's memory. */
export type Handle<Name extends string> = number & { readonly handleOf: Name };
/** The address of a typed array, or of an array of handles, in the module's memory. */
export type Span<Items> = number & { readonly spanOf: Items };
/** How a field is stored: a number type, "bool", or the struct that it points to, with "[]" for a span of them. */
export type Layout = { bytes: number; fields: Record<string, [offset: number, stored: string]> };
export declare const layouts: Record<keyof Structs, Layout>;`;

function exportsOf(file) {
  return [...(file.exports ?? []), ...(file.exportsStar ?? []).flatMap(exportsOf)];
}

/** The text of bindings.js and of bindings.d.ts. */
export function bindingsOf(entry, { program, binaryen }, module) {
  const [structs, enums] = [new Map(), new Map()];
  function note(found, element) {
    if ((found.get(element.name) ?? element) !== element)
      throw new Error(`two types that TypeScript sees are named ${element.name}`);
    found.set(element.name, element);
    return element.name;
  }

  /** The value of a constant, or of a member of an enum. */
  function constantOf({ name, internalName, constantValueKind, constantIntegerValue }) {
    const global = module.getGlobal(internalName);
    if (!global && constantValueKind) return globalThis.i64_low(constantIntegerValue);
    const { init, mutable = true } = global ? binaryen.getGlobalInfo(global) : {};
    if (mutable) throw new Error(`TypeScript sees ${name}, so it must be a constant that the module uses`);
    return binaryen.getExpressionInfo(init).value;
  }

  /** A type as TypeScript has it and as it is stored; undefined where it cannot cross, as a vector cannot. */
  function describe(type, node, scope) {
    const struct = type.getClass();
    const orNull = type.isNullableReference ? " | 0" : "";
    if (struct?.prototype.name === "Span") {
      const item = describe(struct.typeArguments[0]);
      if (item?.struct) return { ts: `Span<${item.ts}[]>${orNull}`, stored: `${item.struct}[]` };
      return {
        ts: `Span<${item?.ts === "number" ? `${item.stored}Array` : "unknown"}>${orNull}`,
        stored: "Uint32",
      };
    }
    if (struct)
      return { ts: `Handle<"${note(structs, struct)}">${orNull}`, stored: struct.name, struct: struct.name };
    // The compiler reduces an enum to i32, so only the declaration still names it.
    const named = node?.name && scope.lookup(node.name.identifier.text);
    if (named?.kind === ElementKind.Enum) return { ts: note(enums, named), stored: "Int32" };
    if (type.toString() === "bool") return { ts: "boolean", stored: "bool" };
    if (type.toString() === "void") return { ts: "void" };
    return NUMBERS[type.toString()] && { ts: "number", stored: NUMBERS[type.toString()] };
  }

  function signatureOf(name, prototype) {
    const { signature } = prototype.instances.get("");
    const { parameters, returnType } = prototype.declaration.signature;
    const crossing = (type, node) => {
      const described = describe(type, node, prototype);
      if (!described) throw new Error(`${name} is exported, so it cannot take or return ${type}`);
      return described.ts;
    };
    const list = parameters.map(
      (node, i) => `${node.name.text}: ${crossing(signature.parameterTypes[i], node.type)}`,
    );
    return `  ${name}(${list.join(", ")}): ${crossing(signature.returnType, returnType).replace("boolean", "0 | 1")};`;
  }

  const [code, types, functions] = [[], [PRELUDE], []];
  for (const [name, element] of exportsOf(program.filesByName.get(entry.replace(/\.ts$/, "")))) {
    if (element.kind === ElementKind.FunctionPrototype) functions.push(signatureOf(name, element));
    else if (element.kind === ElementKind.Enum) note(enums, element);
    else if (element.kind === ElementKind.Global) {
      code.push(`export const ${name} = ${constantOf(element)};`);
      types.push(`export declare const ${name}: number;`);
    }
  }
  types.push("export interface Exports {", "  memory: WebAssembly.Memory;", ...functions, "}");

  const layouts = {};
  const plain = [];
  types.push("export interface Structs {");
  // The map grows as fields lead to further structs.
  for (const [name, struct] of structs) {
    const all = [...(struct.members?.values() ?? [])]
      .map(({ instance }) => instance)
      .filter((field) => field?.isField);
    const fields = all
      .filter((field) => !field.is(CommonFlags.Private))
      .map((field) => ({ field, ...describe(field.type, field.prototype.fieldDeclaration.type, field) }))
      .filter(({ ts, stored }) => ts && !/^(Int|Uint)(8|16)$/.test(stored));
    layouts[name] = {
      bytes: struct.nextMemoryOffset,
      fields: Object.fromEntries(
        fields.map(({ field, stored }) => [field.name, [field.memoryOffset, stored]]),
      ),
    };
    types.push(`  "${name}": { ${fields.map(({ field, ts }) => `${field.name}: ${ts}`).join("; ")} };`);
    const hasCode =
      struct.prototype.constructorPrototype || all.some((field) => field.prototype.initializerNode);
    if (!hasCode && all.length > 0 && fields.length === all.length) plain.push(`"${name}"`);
  }
  types.push(
    "}",
    "/** The structs with no constructor, initialiser or hidden field: TypeScript may create them. */",
  );
  types.push(`export type PlainStruct = ${plain.join(" | ") || "never"};`);
  // As a string, the table stays compact in a bundle that is not minified.
  code.push(`export const layouts = JSON.parse('${JSON.stringify(layouts)}');`);

  for (const [name, { members }] of enums) {
    const values = [...members.values()].map((member) => [member.name, constantOf(member)]);
    code.push(`export const ${name} = ${JSON.stringify(Object.fromEntries(values))};`);
    types.push(`export declare enum ${name} { ${values.map((pair) => pair.join(" = ")).join(", ")} }`);
  }
  return { code: `${code.join("\n")}\n`, types: `${types.join("\n")}\n` };
}
