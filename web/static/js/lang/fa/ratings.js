/** @type {import('../../lib/i18n.js').Messages} */
export default {
  'rating.leaderboard': 'جدول برترین‌ها',
  'rating.own': 'ریتینگ من',
  'rating.empty': 'هنوز کسی ریتینگ ندارد. با یک بازی سریع یا مسابقه، نخستین نفر باشید.',
  'rating.unrated': 'هنوز بازی ریتینگ‌داری ندارد.',
  'rating.how':
    'در مسابقه و بازی سریع، بازی‌های رقابتیِ بدون ربات و بدون تغییر عددها حساب می‌شوند. ریتینگ از صفر آغاز می‌شود و وقتی شما سوار قایق شوید و دیگران نه، و نیز با قطعی‌تر شدن برآورد در بازی‌های بیشتر، بالا می‌رود.',
  'rating.skill': 'مهارت برآوردشده {mu} با خطای {sigma}. ریتینگ برابر است با برآورد منهای سه برابر خطا.',
  'rating.wins': 'بردها',
  'rating.recent': 'بازی‌های اخیر',
  'rating.game': 'بازی',
  'rating.result': 'نتیجه',
  'rating.change': 'تغییر',
  'rating.won': 'برد',
  'rating.lost': 'باخت',
  'rating.boarded': '{winners} از {seats} نفر سوار شدند',
  'rating.tournament': 'مسابقه',
  'rating.quick_match': 'بازی سریع',
};
