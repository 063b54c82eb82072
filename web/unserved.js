// A browser loads no modules or workers from file://, so this plain script says what to do.
if (location.protocol === 'file:') {
    document.getElementById('unserved')?.removeAttribute('hidden');
    document.getElementById('start')?.setAttribute('hidden', '');
}
