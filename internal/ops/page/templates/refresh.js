// Replaces the figures and leaves the search alone, which reloading the page would wipe.
setInterval(async () => {
  const stale = document.getElementById('stale');
  try {
    const reply = await fetch(location.href);
    if (!reply.ok) throw new Error(reply.statusText);
    const page = new DOMParser().parseFromString(await reply.text(), 'text/html');
    const fresh = page.querySelectorAll('[data-refreshed]');
    document.querySelectorAll('[data-refreshed]').forEach((part, index) => part.replaceWith(fresh[index]));
    stale.hidden = true;
  } catch {
    stale.hidden = false;
  }
}, 30000);
