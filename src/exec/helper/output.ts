import { stripVTControlCharacters } from 'node:util';

/** Keeps the start and the end of a text that may never end. */
export class BoundedOutput {
  private head = '';
  private tail = '';
  private total = 0;
  private readonly headRoom: number;
  private readonly tailRoom: number;

  constructor(maxCharacters: number) {
    this.headRoom = Math.floor(maxCharacters / 3);
    this.tailRoom = maxCharacters - this.headRoom;
  }

  add(text: string): void {
    const room = this.headRoom - this.head.length;
    this.total += text.length;
    this.head += text.slice(0, room);
    this.tail += text.slice(room);
    if (this.tail.length > 2 * this.tailRoom) this.tail = this.tail.slice(-this.tailRoom);
  }

  toString(): string {
    const tail = this.tail.slice(-this.tailRoom);
    const dropped = this.total - this.head.length - tail.length;
    const gap = dropped > 0 ? `\n[${dropped} characters are left out here.]\n` : '';
    return stripVTControlCharacters(this.head + gap + tail).toWellFormed();
  }
}
