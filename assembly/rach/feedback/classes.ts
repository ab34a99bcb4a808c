import { Span, allocate } from "../../core";
import { ALL_CLASSES } from "../barring";
import { ACCESS_CLASSES } from "../devices";
import { Broadcast } from "../settings";
import { Backlog } from "./backlog";
import { Forecast } from "./forecast";
import { FeedbackSettings } from "./settings";

/**
 * Picks the barred access classes. When the backlog is too large it bars them all. Then it lets them in again in turn,
 * each once the last has nearly been served, since all the devices of a class come at once.
 */
@unmanaged
export class ClassRule {
  /** The open classes are `openCount` in a row from `firstOpen`, around the ring of ten. */
  private firstOpen: i32;
  private openCount: i32;
  /** Whether a class was let in at the last boundary, and so comes at this one. */
  private opening: bool;
  /** By level: the devices admitted since a class last came. The next is taken to be as large. */
  private classSize: Span<f64> = allocate<f64>(this.settings.levelCount);

  constructor(
    private settings: FeedbackSettings,
    private backlogs: Span<Backlog>,
    private returns: Forecast,
  ) {}

  restart(): void {
    this.firstOpen = 0;
    this.openCount = ACCESS_CLASSES;
    this.opening = false;
  }

  /** The backlog that keeps a level busy until a class that is let in now has sent, failed and come back. */
  private lowBacklog(backlog: Backlog): f64 {
    const aims = backlog.aims;
    const occasions = (this.settings.updateMs + aims.failsAfterMs) / aims.occasionMs + 0.5;
    return this.settings.openBelow * aims.capacity * occasions;
  }

  private highBacklog(backlog: Backlog): f64 {
    return max(this.settings.closeAbove * backlog.aims.mostBacklog, this.lowBacklog(backlog));
  }

  choose(wanted: Broadcast): void {
    let isFull = false;
    let hasRoom = true;
    for (let level = 0; level < this.settings.levelCount; level++) {
      const backlog = this.backlogs[level];
      const low = this.lowBacklog(backlog);
      let size = this.classSize[level] + backlog.admitted;
      if (this.opening) {
        backlog.released = max(1, size);
        hasRoom = hasRoom && size < low / 2;
        size = 0;
      } else if (this.openCount == ACCESS_CLASSES) size = backlog.size;
      this.classSize[level] = size;
      isFull = isFull || backlog.size > this.highBacklog(backlog);
      hasRoom = hasRoom && backlog.size < low;
    }
    // Devices that failed together start again together, so at most one class should be open for them.
    const wave = this.returns.ahead(2) + this.returns.ahead(3);
    const mostOpen = wave > this.highBacklog(this.backlogs[0]) ? 1 : ACCESS_CLASSES;

    this.opening = false;
    if (isFull || this.openCount > mostOpen) {
      this.firstOpen = (this.firstOpen + this.openCount) % ACCESS_CLASSES;
      this.openCount = 0;
    } else if (hasRoom && this.openCount < mostOpen) {
      this.openCount++;
      this.opening = true;
    }
    const open = ((1 << this.openCount) - 1) << this.firstOpen;
    wanted.barredClasses = ~(open | (open >> ACCESS_CLASSES)) & ALL_CLASSES;
  }
}
