// Says where the binary of tfjs lies. Nothing of tfjs is fetched until a training needs it.
import { setTfjsWasmUrl } from "../../learn/tfjs/location.ts";

setTfjsWasmUrl(new URL("tfjs-backend-wasm-simd.wasm", import.meta.url).href);
