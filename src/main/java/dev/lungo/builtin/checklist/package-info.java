/** The plan that the model keeps as a checklist, and that the user sees. */
@NullMarked
package dev.lungo.builtin.checklist;

import org.jspecify.annotations.NullMarked;
