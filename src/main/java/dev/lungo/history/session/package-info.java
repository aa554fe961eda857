/**
 * Saved conversations. Each is one append-only file of JSON lines, which is also its audit log.
 * {@link dev.lungo.session.Session} writes it as things happen; everything else is a fold over its
 * records.
 */
@NullMarked
package dev.lungo.history.session;

import org.jspecify.annotations.NullMarked;
