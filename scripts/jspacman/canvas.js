// As much of a 2D canvas as the remake draws with: unscaled sprites and rectangles. A real one is far slower.

const WIDTH = 224, HEIGHT = 288;

class Canvas {
  constructor() {
    this.canvas = this;
    this.style = {};
    this.pixels = new Uint32Array(WIDTH * HEIGHT); // RGBA
    this.colours = new Map();
    this.blank = true;
  }

  getContext() { return this; }
  scale() {}
  beginPath() {}
  fill() {}

  paint(colour, x, y, width, height) {
    const whole = width >= WIDTH && height >= HEIGHT;
    this.blank = whole && !colour;
    if (whole) return void this.pixels.fill(colour);
    for (let row = Math.max(y, 0); row < Math.min(y + height, HEIGHT); row++) {
      for (let column = Math.max(x, 0); column < Math.min(x + width, WIDTH); column++) {
        this.pixels[row * WIDTH + column] = colour;
      }
    }
  }

  clearRect(x, y, width, height) { this.paint(0, x, y, width, height); }

  fillRect(x, y, width, height) {
    if (!this.colours.has(this.fillStyle)) {
      if (!/^#[0-9a-f]{6}$/i.test(this.fillStyle)) throw new Error(`Cannot draw the colour ${this.fillStyle}`);
      this.colours.set(this.fillStyle, Buffer.from(`${this.fillStyle.slice(1)}ff`, "hex").readUInt32LE());
    }
    this.paint(this.colours.get(this.fillStyle), x, y, width, height);
  }

  // The maze is the first thing drawn and by far the largest, so the last one is kept.
  drawImage(image, left, top, width, height, x, y) {
    const key = this.blank && `${[left, top, width, height, x, y]}`;
    this.blank = false;
    if (key && key === this.kept?.key && image === this.kept.image) return this.pixels.set(this.kept.pixels);
    this.copy(image, left, top, width, height, Math.round(x), Math.round(y));
    if (key) this.kept = { key, image, pixels: this.pixels.slice() };
  }

  copy(image, left, top, width, height, x, y) {
    const source = image.pixels, target = this.pixels;
    const first = Math.max(0, -x, -left), last = Math.min(width, WIDTH - x, image.width - left);
    for (let row = Math.max(0, -y); row < Math.min(height, HEIGHT - y); row++) {
      const from = (top + row) * image.width + left, to = (y + row) * WIDTH + x;
      for (let column = first; column < last; column++) {
        const pixel = source[from + column];
        if (pixel >>> 31) target[to + column] = pixel;
      }
    }
  }
}

module.exports = { Canvas, WIDTH, HEIGHT };
