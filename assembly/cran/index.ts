export { orderByPlace } from "./near";
export { createSites } from "./sites";
export { addScattererLegs, createScatterers } from "./scatterers";
export { createBlockers } from "./blockers";
export { addDeviceLinks, createChannel, createFoundLinks } from "./channel";
export { captureStrongest, createBlock, detectInBlock, drawFalseCollisions, sumWeakLinks } from "./block";
export { reportBlock } from "./reports";
