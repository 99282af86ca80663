//! Lua asks the C library about letters, their order and the decimal point. The window's toolkit
//! sets the process's locale for the sake of typing, so scripts run in the plain C locale.

/// Does some work with this thread in the C locale.
#[cfg(unix)]
pub(super) fn in_c_locale<T>(work: impl FnOnce() -> T) -> T {
    use std::sync::LazyLock;

    /// The address of a locale that is never freed.
    static C_LOCALE: LazyLock<usize> = LazyLock::new(|| {
        // SAFETY: the name is a C string. With no base, the categories that are not named are C's too.
        unsafe { libc::newlocale(libc::LC_CTYPE_MASK, c"C".as_ptr(), std::ptr::null_mut()) }.expose_provenance()
    });
    // SAFETY: the locale lives for ever, and a null one changes nothing.
    let before = unsafe { libc::uselocale(std::ptr::with_exposed_provenance_mut(*C_LOCALE)) };
    let result = work();
    // SAFETY: this is the locale that the thread had.
    unsafe { libc::uselocale(before) };
    result
}

/// Elsewhere, nothing sets the process's locale.
#[cfg(not(unix))]
pub(super) fn in_c_locale<T>(work: impl FnOnce() -> T) -> T {
    work()
}
