// A typical 1.x caller: a short script run from cron. Run it on a copy; it writes to the store.
const larder = require('../v1/index.cjs'); // users write require('larder')

const store = larder('shop.db', { ttl: 3600, max: 50000 });

function price(sku) {
  let cents = store.get(sku);
  if (cents === null) {
    cents = 1250; // stands in for a paid lookup
    store.set(sku, cents, 300);
  }
  return cents;
}

const order = 1042;
if (!store.get(order)) {
  console.log(`sending receipt for order ${order}`);
  store.set(order, 'sent', 0);
}
store.set('lastRun', new Date().toISOString());
store.del('Banner');
console.log(price('SKU-77'), store.get('apiCursor'));
