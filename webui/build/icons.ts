// The app's icon, a deck of cards of which one needs you, drawn from one list of shapes as SVG and as PNG.
import { deflateSync, gzipSync } from "node:zlib";
import type { Files } from "./bundle";

/** A rounded rectangle on a 100 by 100 canvas. */
type Shape = [x: number, y: number, width: number, height: number, radius: number, colour: string];

const background = "#4650d8";
const cards: Shape[] = [
  [34, 24, 32, 6, 3, "#8f96ec"],
  [28, 33, 44, 6, 3, "#c5c9f7"],
  [22, 42, 56, 32, 8, "#ffffff"],
];
const marks: Shape[] = [
  [29, 52, 12, 12, 6, "#f5a623"],
  [46, 55, 25, 6, 3, background],
];

function svg(): string {
  const shapes: Shape[] = [[0, 0, 100, 100, 22, background], ...cards, ...marks];
  const rects = shapes.map(
    ([x, y, width, height, radius, colour]) =>
      `<rect x="${x}" y="${y}" width="${width}" height="${height}" rx="${radius}" fill="${colour}"/>`,
  );
  return `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 100 100">${rects.join("")}</svg>`;
}

function distanceOutside([x, y, width, height, radius]: Shape, atX: number, atY: number): number {
  const dx = Math.abs(atX - x - width / 2) - width / 2 + radius;
  const dy = Math.abs(atY - y - height / 2) - height / 2 + radius;
  return Math.hypot(Math.max(dx, 0), Math.max(dy, 0)) + Math.min(Math.max(dx, dy), 0) - radius;
}

/** Returns PNG scanlines: a zero filter byte, then RGBA pixels. */
function paint(size: number, shapes: Shape[]): Buffer {
  const stride = 1 + size * 4;
  const lines = Buffer.alloc(stride * size);
  const scale = size / 100;
  for (const shape of shapes) {
    const colour = Buffer.from(`${shape[5].slice(1)}ff`, "hex");
    for (let pixel = 0; pixel < size * size; pixel++) {
      const [x, y] = [pixel % size, Math.floor(pixel / size)];
      const cover = Math.min(1, 0.5 - distanceOutside(shape, (x + 0.5) / scale, (y + 0.5) / scale) * scale);
      if (cover <= 0) continue;
      colour.forEach((value, channel) => {
        const at = y * stride + 1 + x * 4 + channel;
        lines[at] = Math.round(value * cover + lines.readUInt8(at) * (1 - cover));
      });
    }
  }
  return lines;
}

function uint32(value: number): Buffer {
  const bytes = Buffer.alloc(4);
  bytes.writeUInt32BE(value);
  return bytes;
}

function chunk(type: string, data: Buffer): Buffer {
  const body = Buffer.concat([Buffer.from(type), data]);
  // Early Node 20 has no zlib.crc32, but a gzip trailer starts with the same checksum.
  const checksum = gzipSync(body).subarray(-8).readUInt32LE();
  return Buffer.concat([uint32(data.length), body, uint32(checksum)]);
}

function png(size: number, shapes: Shape[]): Buffer {
  const eightBitRGBA = Buffer.from([8, 6, 0, 0, 0]);
  return Buffer.concat([
    Buffer.from("89504e470d0a1a0a", "hex"),
    chunk("IHDR", Buffer.concat([uint32(size), uint32(size), eightBitRGBA])),
    chunk("IDAT", deflateSync(paint(size, shapes), { level: 9 })),
    chunk("IEND", Buffer.alloc(0)),
  ]);
}

export function icons(): Files {
  // Phones cut their own corners, so the PNGs fill the square. Android's status bar uses only the badge's outline.
  const filled: Shape[] = [[0, 0, 100, 100, 0, background], ...cards, ...marks];
  const files: Files = new Map([180, 192, 512].map((size) => [`icon-${size}.png`, png(size, filled)]));
  return files.set("badge.png", png(96, cards)).set("icon.svg", svg());
}
