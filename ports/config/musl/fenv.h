/* Empty, so that nearbyint does not save and restore flags that nothing reads. */
