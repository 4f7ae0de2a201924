import { get } from '../lib/api.js';
import { navigate } from '../lib/router.js';

/** @type {import('../lib/router.js').Page['mount']} */
export async function mount(_root, { params, signal }) {
  const { game } = await get(`/v1/codes/${params.code}`, { signal });
  await navigate(`/g/${game}`, { replace: true });
}
