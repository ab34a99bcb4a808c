import type { Plan, Policy } from "../../study/run.ts";
import { FOLDER_FORMAT } from "./checkpoints.ts";
import { digestOf } from "./digest.ts";

/** Names that Windows keeps for devices. */
const DEVICE = /^(con|prn|aux|nul|com\d|lpt\d)$/i;

/** The label itself if it is a plain word that no other shares in another letter case; else its plain part and a digest. */
function folderName(label: string, labels: string[]): string {
  const plain = (label.match(/[a-z0-9][\w-]*/gi) ?? ["scheme"]).join("-");
  const alone = labels.filter((other) => other.toLowerCase() === label.toLowerCase()).length === 1;
  return plain === label && alone && !DEVICE.test(label) ? label : `${plain}.${digestOf(label).slice(0, 8)}`;
}

/** The files of trained policies, by path, with an index that says whose each folder is. */
export function policyFiles({ study, work }: Plan, policies: Policy[]): Policy["files"] {
  const labels = [...new Set(policies.map(({ scheme }) => scheme))];
  const all: Policy["files"] = {};
  const listed = policies.flatMap(({ point, scheme, index, files }) => {
    if (Object.keys(files).length === 0) return [];
    const folder = [
      folderName(scheme, labels),
      ...(study.points > 1 ? [`point-${point + 1}`] : []),
      ...(work[point].preparations![scheme].count > 1 ? [`training-${index + 1}`] : []),
    ].join("/");
    for (const name in files) all[`policies/${folder}/${name}`] = files[name];
    return [{ folder, scheme, point: study.valuesAt(point), training: index + 1 }];
  });
  if (listed.length > 0)
    all["policies/index.json"] = `${JSON.stringify({ format: FOLDER_FORMAT, policies: listed }, null, 2)}\n`;
  return all;
}
