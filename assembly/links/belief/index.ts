// The exports of this part of the module.
