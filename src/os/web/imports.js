// For Emscripten's linker: these functions are those of the `host` that web/program.js gives.
// fd_write is how the C library writes to the standard streams.
for (const name of [
    'fd_write',
    'host_close',
    'host_decode_932',
    'host_list',
    'host_look',
    'host_make_folder',
    'host_message',
    'host_open',
    'host_progress',
    'host_read',
    'host_remove',
    'host_rename',
    'host_resolve',
    'host_write',
])
    mergeInto(LibraryManager.library, {
        [name]: new Function(`return Module['host']['${name}'].apply(null, arguments);`),
        [`${name}__deps`]: [],
    });
