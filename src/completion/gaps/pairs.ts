/** The means of pairs (x, y), and their sums of squares and products about the means, by Welford's method. */
export class Pairs {
  count = 0;
  meanX = 0;
  meanY = 0;
  xx = 0;
  yy = 0;
  xy = 0;

  add(x: number, y: number): void {
    const dx = x - this.meanX;
    const dy = y - this.meanY;
    this.meanX += dx / ++this.count;
    this.meanY += dy / this.count;
    this.xx += dx * (x - this.meanX);
    this.yy += dy * (y - this.meanY);
    this.xy += dx * (y - this.meanY);
  }
}
