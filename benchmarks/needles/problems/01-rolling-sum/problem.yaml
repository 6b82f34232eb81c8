name: Rolling Sum
