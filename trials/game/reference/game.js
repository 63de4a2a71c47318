const context = document.querySelector('canvas').getContext('2d');
const [width, height, paddleWidth] = [800, 560, 120];
const colors = ['#f2645a', '#f5a14b', '#f2d857', '#6fcf82', '#5ab0f2'];
const keys = new Set();
let paddle, ball, bricks, sparks, score, lives, last;

function newGame() {
  [paddle, sparks, score, lives] = [width / 2, [], 0, 3];
  bricks = colors.flatMap((color, row) =>
    Array.from({ length: 10 }, (_, column) => ({ x: 22 + column * 76, y: 70 + row * 28, color })),
  );
  ball = { isHeld: true };
}

const isOver = () => lives === 0 || bricks.length === 0;

function aim(angle) {
  const speed = 430 + score / 3;
  Object.assign(ball, { isHeld: false, dx: speed * Math.sin(angle), dy: -speed * Math.cos(angle) });
}

addEventListener('keydown', ({ key }) => {
  keys.add(key);
  if (key === ' ' && isOver()) newGame();
  else if (key === ' ' && ball.isHeld) aim(Math.random() * 0.8 - 0.4);
});
addEventListener('keyup', ({ key }) => keys.delete(key));

function move(seconds) {
  paddle += 560 * seconds * (keys.has('ArrowRight') - keys.has('ArrowLeft'));
  paddle = Math.max(paddleWidth / 2, Math.min(width - paddleWidth / 2, paddle));
  sparks = sparks.filter((spark) => (spark.life -= 2 * seconds) > 0);
  for (const spark of sparks) [spark.x, spark.y] = [spark.x + spark.dx * seconds, spark.y + spark.dy * seconds];
  if (ball.isHeld) return void Object.assign(ball, { x: paddle, y: height - 44 });

  [ball.x, ball.y] = [ball.x + ball.dx * seconds, ball.y + ball.dy * seconds];
  if (ball.x < 8 || ball.x > width - 8) ball.dx = Math.abs(ball.dx) * (ball.x < 8 ? 1 : -1);
  if (ball.y < 48) ball.dy = Math.abs(ball.dy);
  const offset = (ball.x - paddle) / (paddleWidth / 2 + 8);
  if (ball.dy > 0 && Math.abs(ball.y - (height - 34)) < 10 && Math.abs(offset) < 1) aim(offset);
  if (ball.y > height) [lives, ball.isHeld] = [lives - 1, true];

  const hit = bricks.find(({ x, y }) => Math.abs(ball.x - x - 36) < 42 && Math.abs(ball.y - y - 12) < 18);
  if (!hit) return;
  [bricks, score, ball.dy] = [bricks.filter((brick) => brick !== hit), score + 10, -ball.dy];
  const flung = () => 300 * Math.random() - 150;
  for (let count = 0; count < 10; count++)
    sparks.push({ x: ball.x, y: ball.y, dx: flung(), dy: flung(), life: 1, color: hit.color });
}

function box(color, x, y, boxWidth, boxHeight, radius) {
  context.fillStyle = color;
  context.beginPath();
  context.roundRect(x, y, boxWidth, boxHeight, radius);
  context.fill();
}

function say(text, x, y, textAlign, size = 20) {
  Object.assign(context, { fillStyle: '#e8eaf2', textAlign, font: `${size}px sans-serif` });
  context.fillText(text, x, y);
}

function frame(time) {
  if (!isOver()) move(Math.min(0.03, (time - (last ?? time)) / 1000));
  last = time;
  box('#1e2230', 0, 0, width, height, 0);
  for (const { x, y, color } of bricks) box(color, x, y, 72, 24, 4);
  for (const { x, y, color, life } of sparks) box(color, x, y, 6 * life, 6 * life, 1);
  box('#e8eaf2', paddle - paddleWidth / 2, height - 34, paddleWidth, 14, 7);
  box('#ffffff', ball.x - 8, ball.y - 8, 16, 16, 8);
  say(`Score ${score}`, 22, 30, 'left');
  say(`Lives ${lives}`, width - 22, 30, 'right');
  if (isOver()) say(`${lives > 0 ? 'You win' : 'Game over'}. Space plays again.`, width / 2, 340, 'center', 30);
  else if (ball.isHeld) say('← → move, Space launches', width / 2, 340, 'center');
  requestAnimationFrame(frame);
}

newGame();
requestAnimationFrame(frame);
