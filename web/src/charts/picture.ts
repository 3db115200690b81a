// Saves a chart as a PNG just as it stands on the screen: its zoom, its theme and its hidden series.

function paintText(context: CanvasRenderingContext2D, text: Text, style: CSSStyleDeclaration) {
  context.font = `${style.fontWeight} ${style.fontSize} ${style.fontFamily}`;
  context.fillStyle = style.color;
  context.textBaseline = 'middle';
  const range = new Range();
  // Piece by piece, because the browser knows where lines break.
  for (const piece of text.data.matchAll(/[^\s-]+-?|-/g)) {
    range.setStart(text, piece.index);
    range.setEnd(text, piece.index + piece[0].length);
    const box = range.getBoundingClientRect();
    context.fillText(piece[0], box.left, box.top + box.height / 2, box.width);
  }
}

function paint(context: CanvasRenderingContext2D, element: Element) {
  const style = getComputedStyle(element);
  if (style.display === 'none' || element.matches('.not-in-picture, .tooltip')) return;
  const { left, top, width, height } = element.getBoundingClientRect();
  context.save();
  context.globalAlpha *= Number(style.opacity);
  context.fillStyle = style.backgroundColor;
  context.fillRect(left, top, width, height);
  if (element instanceof HTMLCanvasElement) context.drawImage(element, left, top, width, height);
  for (const child of element.childNodes) {
    if (child instanceof Text) paintText(context, child, style);
    else if (child instanceof Element) paint(context, child);
  }
  context.restore();
}

export async function savePicture(figure: Element, fileName: string) {
  const box = figure.getBoundingClientRect();
  const scale = figure.querySelector('canvas') ? devicePixelRatio : Math.max(2, devicePixelRatio);
  const canvas = new OffscreenCanvas(Math.floor(box.width * scale), Math.floor(box.height * scale));
  const context = canvas.getContext('2d') as CanvasRenderingContext2D | null;
  if (!context) throw new Error('This browser cannot draw the picture.');
  context.scale(scale, scale);
  context.translate(-box.left, -box.top);
  paint(context, figure);
  const href = URL.createObjectURL(await canvas.convertToBlob());
  Object.assign(document.createElement('a'), { href, download: fileName }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
