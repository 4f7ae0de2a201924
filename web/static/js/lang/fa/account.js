/** @type {import('../../lib/i18n.js').Messages} */
export default {
  'account.title': 'بازیکن شما',
  'account.nobody': 'برای بازی فقط یک نام لازم است.',
  'account.pick_name': 'انتخاب نام',
  'account.text': 'گذرواژه‌ای در کار نیست: همین مرورگر شما را به یاد دارد.',
  'account.transfer': 'بازی روی دستگاه دیگر',
  'account.transfer_text':
    'این را روی دستگاه دیگرتان باز کنید. یک بار و تا {time} کار می‌کند. هر کس آن را داشته باشد می‌تواند به نام شما بازی کند.',
  'account.arrive': 'وارد کردن کد دستگاه دیگر',
  'account.sign_out_others': 'خروج از دستگاه‌های دیگرم',
  'account.signed_out_others': 'از دستگاه‌های دیگرتان خارج شدید.',
  'account.erase': 'حذف اطلاعات من',
  'account.erase_text':
    'نام و پیام‌های شما برای همیشه پاک می‌شود و جای خود را سر میزها از دست می‌دهید. بازی‌های گذشته بدون نام شما می‌مانند.',
  'account.erase_yes': 'حذف برای همیشه',
  'account.erased': 'اطلاعات شما حذف شد.',
  'transfer.title': 'ادامه روی این دستگاه',
  'transfer.code': 'کد',
  'transfer.hint': 'آن را روی دستگاه دیگرتان از «بازی روی دستگاه دیگر» بگیرید.',
  'transfer.replaces': 'این مرورگر دیگر {name} نخواهد بود.',
  'transfer.go': 'ادامه در اینجا',
  'transfer.done': '{name}، خوش آمدید.',
  'reclaim.title': 'جای شما محفوظ است',
  'reclaim.text': 'میزبان این پیوند را فرستاده تا جایتان را پس بگیرید. یک بار کار می‌کند و به همهٔ میز خبر داده می‌شود.',
  'reclaim.go': 'پس گرفتن جایم',
};
