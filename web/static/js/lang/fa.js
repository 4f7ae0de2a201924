export const direction = 'rtl';

/** @type {import('../lib/i18n.js').Messages} */
export default {
  // The shell
  'app.name': 'هلاپاگوس',
  'bar.language': 'زبان',
  'bar.light': 'پوستهٔ روشن',
  'bar.dark': 'پوستهٔ تیره',
  'common.close': 'بستن',
  'common.cancel': 'انصراف',
  'common.home': 'بازگشت به ساحل',
  'common.loading': 'در حال بارگذاری…',
  'common.more': 'نمایش بیشتر',
  'common.erased': 'بازیکن سابق',
  'name.title': 'شما را چه صدا کنیم؟',
  'name.label': 'نام شما',
  'name.hint': 'نیازی به حساب کاربری نیست. بازیکنان دیگر این نام را می‌بینند.',
  'name.go': 'ادامه',
  'share.link': 'پیوند',
  'share.copy': 'کپی',
  'share.share': 'هم‌رسانی',
  'share.copied': 'کپی شد.',
  'share.copy_by_hand': 'پیوند انتخاب شده است؛ آن را کپی کنید.',
  'share.qr': 'کد QR پیوند',

  // Errors, by the server's code
  'error.title': 'مشکلی پیش آمد',
  'error.unknown': 'خطایی رخ داد.',
  'error.offline': 'سرور در دسترس نیست. اتصال خود را بررسی کنید.',
  'error.page_missing': 'این صفحه بارگذاری نشد. اتصال را بررسی و صفحه را تازه کنید.',
  'error.malformed': 'سرور نتوانست درخواست را بخواند.',
  'error.bad_name': 'این نام پذیرفته نیست. نامی کوتاه و با حروف بنویسید.',
  'error.bad_option': 'یکی از تنظیمات بیرون از محدوده است.',
  'error.bad_roster': 'فهرست شرکت‌کنندگان خوانا نیست.',
  'error.illegal_move': 'این حرکت اکنون مجاز نیست.',
  'error.unauthenticated': 'از حساب خارج شده‌اید. برای بازی نامی وارد کنید.',
  'error.not_seated': 'شما سر این میز جایی ندارید.',
  'error.not_host': 'فقط میزبان می‌تواند این کار را بکند.',
  'error.forbidden': 'اجازهٔ این کار را ندارید.',
  'error.banned': 'دسترسی شما به این سرور بسته شده است.',
  'error.not_found': 'چیزی پیدا نشد. شاید پیوند یا کد نادرست، مصرف‌شده یا منقضی باشد.',
  'error.stale_step': 'دیر شد: پیش از رسیدن حرکت شما، بازی جلو رفته بود.',
  'error.table_full': 'این میز پر است.',
  'error.too_few_players': 'برای شروع، بازیکن کافی نیست.',
  'error.already_started': 'بازی شروع شده است.',
  'error.name_taken': 'کس دیگری اینجا همین نام را دارد. نام دیگری انتخاب کنید.',
  'error.not_over': 'بازی هنوز تمام نشده است.',
  'error.conflict': 'اکنون نمی‌توان این کار را کرد.',
  'error.too_large': 'بیش از اندازه بلند است.',
  'error.rate_limited': 'کمی صبر کنید و دوباره تلاش کنید.',
  'error.unavailable': 'سرور مشغول است. کمی بعد دوباره تلاش کنید.',
  'error.parked': 'این میز تا تعمیر به دست گردانندهٔ سرور متوقف است.',

  // Tournaments and ratings

  // Watching
};
